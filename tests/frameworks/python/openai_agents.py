import asyncio
import sys

import shop
from agents import Agent, Runner, function_tool

scenario = sys.argv[1]


@function_tool
def lookup_invoice(number: str) -> str:
    """Fetch an invoice by its number."""
    return shop.find_invoice(number, scenario == "tool-error")


async def support():
    billing = Agent(name="Billing Agent", instructions=shop.BILLING, tools=[lookup_invoice], model="gpt-4o")
    shipping = Agent(name="Shipping Agent", instructions=shop.SHIPPING, handoffs=[billing], model="gpt-4o")
    billing.handoffs.append(shipping)
    triage = Agent(name="Triage Agent", instructions=shop.TRIAGE, handoffs=[billing, shipping], model="gpt-4o")
    result = await Runner.run(triage, shop.QUESTION)
    print(result.final_output)


async def newsletter():
    researcher = Agent(name="Researcher", instructions=shop.RESEARCHER, model="gpt-4o")
    research = researcher.as_tool(tool_name="researcher", tool_description="Looks up facts on a subject.")
    editor = Agent(name="Editor", instructions=shop.EDITOR, tools=[research], model="gpt-4o")
    result = await Runner.run(editor, shop.NEWSLETTER)
    print(result.final_output)


asyncio.run(newsletter() if scenario == "as-tool" else support())
