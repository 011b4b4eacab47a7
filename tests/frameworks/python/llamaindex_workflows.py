import asyncio
import sys

import shop
from llama_index.core import Document, VectorStoreIndex
from llama_index.core.agent.workflow import AgentWorkflow, FunctionAgent
from llama_index.embeddings.openai import OpenAIEmbedding
from llama_index.llms.openai import OpenAI

scenario = sys.argv[1]
llm = OpenAI(model="gpt-4o")


def lookup_invoice(number: str) -> str:
    """Fetch an invoice by its number."""
    return shop.find_invoice(number, scenario == "tool-error")


async def support():
    triage = FunctionAgent(name="TriageAgent", description="Greets customers.", system_prompt=shop.TRIAGE, llm=llm)
    billing = FunctionAgent(
        name="BillingAgent",
        description="Handles invoices and refunds.",
        system_prompt=shop.BILLING,
        tools=[lookup_invoice],
        can_handoff_to=["ShippingAgent"],
        llm=llm,
    )
    shipping = FunctionAgent(
        name="ShippingAgent",
        description="Tracks parcels.",
        system_prompt=shop.SHIPPING,
        can_handoff_to=["BillingAgent"],
        llm=llm,
    )
    workflow = AgentWorkflow(agents=[triage, billing, shipping], root_agent=triage.name)
    return await workflow.run(user_msg=shop.QUESTION)


def answer():
    documents = [Document(text=text) for text in shop.POLICIES]
    index = VectorStoreIndex.from_documents(documents, embed_model=OpenAIEmbedding(model="text-embedding-3-small"))
    return index.as_query_engine(llm=llm, similarity_top_k=1).query(shop.POLICY_QUESTION)


print(answer() if scenario == "retrieval" else asyncio.run(support()))
