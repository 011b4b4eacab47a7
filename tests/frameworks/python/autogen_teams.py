import asyncio
import sys

import shop
from autogen_agentchat.agents import AssistantAgent
from autogen_agentchat.conditions import TextMentionTermination
from autogen_agentchat.teams import RoundRobinGroupChat, Swarm
from autogen_agentchat.tools import AgentTool
from autogen_ext.models.openai import OpenAIChatCompletionClient

scenario = sys.argv[1]
client = OpenAIChatCompletionClient(model="gpt-4o-2024-08-06")


def lookup_invoice(number: str) -> str:
    """Fetch an invoice by its number."""
    return shop.find_invoice(number, scenario == "tool-error")


async def support():
    triage = AssistantAgent("triage", client, system_message=shop.TRIAGE, handoffs=["billing", "shipping"])
    billing = AssistantAgent(
        "billing", client, system_message=shop.BILLING, tools=[lookup_invoice], handoffs=["shipping"]
    )
    shipping = AssistantAgent("shipping", client, system_message=shop.SHIPPING, handoffs=["billing"])
    team = Swarm([triage, billing, shipping], termination_condition=TextMentionTermination("Kind regards"))
    return await team.run(task=shop.QUESTION)


async def newsletter():
    researcher = AssistantAgent("researcher", client, system_message=shop.RESEARCHER)
    if scenario == "round-robin":
        editor = AssistantAgent("editor", client, system_message=shop.EDITOR)
        return await RoundRobinGroupChat([researcher, editor], max_turns=2).run(task=shop.NEWSLETTER)
    tools = [AgentTool(researcher, return_value_as_last_message=True)]
    editor = AssistantAgent("editor", client, system_message=shop.EDITOR, tools=tools, max_tool_iterations=3)
    return await editor.run(task=shop.NEWSLETTER)


result = asyncio.run(newsletter() if scenario in ("round-robin", "as-tool") else support())
print(result.messages[-1].to_text())
