import sys
from typing import TypedDict

import shop
from langchain_core.tools import tool
from langchain_core.vectorstores import InMemoryVectorStore
from langchain_openai import ChatOpenAI, OpenAIEmbeddings
from langgraph.graph import END, START, StateGraph
from langgraph.prebuilt import ToolNode, create_react_agent
from langgraph_supervisor import create_supervisor
from langgraph_swarm import create_handoff_tool, create_swarm

scenario = sys.argv[1]
model = ChatOpenAI(model="gpt-4o")
question = {"messages": [{"role": "user", "content": shop.QUESTION}]}


@tool
def lookup_invoice(number: str) -> str:
    """Fetch an invoice by its number."""
    return shop.find_invoice(number, scenario == "tool-error")


class Piece(TypedDict):
    topic: str
    outline: str
    text: str


def plan(state: Piece):
    return {"outline": model.invoke(f"List the points of a short piece on {state['topic']}.").content}


def write(state: Piece):
    return {"text": model.invoke(f"Turn these points into one paragraph:\n{state['outline']}").content}


def nodes():
    graph = StateGraph(Piece).add_node(plan).add_node(write)
    graph.add_edge(START, "plan").add_edge("plan", "write").add_edge("write", END)
    return graph.compile().invoke({"topic": "oolong tea"})["text"]


def supervisor():
    tools = ToolNode([lookup_invoice], handle_tool_errors=True)
    billing = create_react_agent(model, tools, prompt=shop.BILLING, name="billing_agent")
    shipping = create_react_agent(model, [], prompt=shop.SHIPPING, name="shipping_agent")
    graph = create_supervisor([billing, shipping], model=model, prompt=shop.TRIAGE)
    return graph.compile().invoke(question)["messages"][-1].content


def swarm():
    to_billing, to_shipping = (create_handoff_tool(agent_name=name) for name in ("billing_agent", "shipping_agent"))
    billing = create_react_agent(model, [lookup_invoice, to_shipping], prompt=shop.BILLING, name="billing_agent")
    shipping = create_react_agent(model, [to_billing], prompt=shop.SHIPPING, name="shipping_agent")
    graph = create_swarm([billing, shipping], default_active_agent="billing_agent")
    return graph.compile().invoke(question)["messages"][-1].content


class Search(TypedDict):
    question: str
    passages: list[str]
    answer: str


def retrieval():
    # Checking the length of a text would download a tokenizer.
    embeddings = OpenAIEmbeddings(model="text-embedding-3-small", check_embedding_ctx_length=False)
    store = InMemoryVectorStore.from_texts(shop.POLICIES, embeddings)

    def retrieve(state: Search):
        return {"passages": [found.page_content for found in store.similarity_search(state["question"], k=1)]}

    def answer(state: Search):
        context = "\n\n".join(state["passages"])
        messages = [("system", f"{context}\n\nAnswer from the text above alone."), ("user", state["question"])]
        return {"answer": model.invoke(messages).content}

    graph = StateGraph(Search).add_sequence([retrieve, answer]).add_edge(START, "retrieve")
    return graph.compile().invoke({"question": shop.POLICY_QUESTION})["answer"]


print({"nodes": nodes, "loop": swarm, "retrieval": retrieval}.get(scenario, supervisor)())
