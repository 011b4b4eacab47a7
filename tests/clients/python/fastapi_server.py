import asyncio
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import asynccontextmanager
from multiprocessing import get_context

from asking import ask, ask_async
from fastapi import BackgroundTasks, FastAPI
from fastapi.responses import StreamingResponse

threads = ThreadPoolExecutor(3)
processes = ProcessPoolExecutor(1, get_context("spawn"))
jobs = asyncio.Queue()
workers = []


@asynccontextmanager
async def lifespan(_):
    yield
    processes.shutdown()


app = FastAPI(lifespan=lifespan)


async def work():
    while True:
        tag, done = await jobs.get()
        done.set_result(await ask_async(tag))


@app.post("/ask")
async def answer(body: dict, background: BackgroundTasks):
    tag, loop = body["tag"], asyncio.get_running_loop()
    await ask_async(tag)
    await loop.run_in_executor(threads, ask, tag)
    await loop.run_in_executor(processes, ask, tag)
    # The first request starts the worker, which then serves all the others.
    if not workers:
        workers.append(asyncio.create_task(work()))
    done = loop.create_future()
    await jobs.put((tag, done))
    await done
    background.add_task(ask, tag)
    return StreamingResponse(ask(tag) for _ in range(1))
