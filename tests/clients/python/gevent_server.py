from threading import Thread

import gevent
from asking import ask
from flask import Flask, request
from gevent.pool import Pool

app = Flask(__name__)
pool = Pool(3)


@app.post("/ask")
def answer():
    tag = request.json["tag"]
    ask(tag)
    gevent.joinall([gevent.spawn(ask, tag), gevent.spawn(ask, tag)])
    pool.map(ask, [tag, tag])
    Thread(target=ask, args=[tag]).start()
    return "done"
