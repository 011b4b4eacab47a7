import asyncio
import sys

import shop
from google.adk.agents import Agent, SequentialAgent
from google.adk.apps import App
from google.adk.plugins import ReflectAndRetryToolPlugin
from google.adk.runners import InMemoryRunner
from google.adk.tools.agent_tool import AgentTool

scenario = sys.argv[1]
MODEL = "gemini-2.5-flash"


def lookup_invoice(number: str) -> dict:
    """Fetch an invoice by its number."""
    return {"status": "success", "invoice": shop.find_invoice(number, scenario == "tool-error")}


def support():
    billing = Agent(
        name="billing_agent",
        model=MODEL,
        description="Handles invoices and refunds.",
        instruction=shop.BILLING,
        tools=[lookup_invoice],
    )
    shipping = Agent(name="shipping_agent", model=MODEL, description="Tracks parcels.", instruction=shop.SHIPPING)
    return Agent(name="triage_agent", model=MODEL, instruction=shop.TRIAGE, sub_agents=[billing, shipping])


def newsletter():
    researcher = Agent(
        name="researcher", model=MODEL, description="Looks up facts.", instruction=shop.RESEARCHER, output_key="facts"
    )
    if scenario == "as-tool":
        return Agent(name="editor", model=MODEL, instruction=shop.EDITOR, tools=[AgentTool(agent=researcher)])
    editor = Agent(name="editor", model=MODEL, instruction=shop.EDITOR + "\n\nThe facts:\n{facts}")
    return SequentialAgent(name="newsletter", sub_agents=[researcher, editor])


async def main():
    agent, task = (newsletter(), shop.NEWSLETTER) if scenario in ("as-tool", "sequence") else (support(), shop.QUESTION)
    # Without this plug-in a tool's exception ends the run, and the model never hears of it.
    app = App(name="shop", root_agent=agent, plugins=[ReflectAndRetryToolPlugin()])
    await InMemoryRunner(app=app).run_debug(task)


asyncio.run(main())
