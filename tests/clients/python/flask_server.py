from concurrent.futures import Future, ThreadPoolExecutor
from queue import Queue
from threading import Thread

from asking import ask
from flask import Flask, request

app = Flask(__name__)
pool = ThreadPoolExecutor(3)
jobs = Queue()
# A queue that lends things out holds no jobs, and must not change whose work a thread does.
permits = Queue()
permits.put("permit")


def work():
    while True:
        tag, done = jobs.get()
        done.set_result(ask(tag))


def ask_with_permit(tag):
    permit = permits.get()
    ask(tag)
    permits.put(permit)


Thread(target=work, daemon=True).start()


@app.post("/ask")
def answer():
    tag, done = request.json["tag"], Future()
    ask(tag)
    list(pool.map(ask, [tag, tag]))
    jobs.put((tag, done))
    done.result()
    Thread(target=ask_with_permit, args=[tag]).start()
    return app.response_class(ask(tag) for _ in range(1))
