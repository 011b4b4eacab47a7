import sys

import shop
from smolagents import CodeAgent, OpenAIModel, ToolCallingAgent, tool

model = OpenAIModel(model_id="gpt-4o")


@tool
def lookup_invoice(number: str) -> str:
    """Fetch an invoice by its number.

    Args:
        number: The invoice's number.
    """
    return shop.find_invoice(number, is_down=True)


if sys.argv[1] == "tool-error":
    billing = ToolCallingAgent(tools=[lookup_invoice], model=model, instructions=shop.BILLING)
    billing.run(shop.QUESTION)
else:
    researcher = ToolCallingAgent(
        tools=[], model=model, name="researcher", description="Looks up facts.", instructions=shop.RESEARCHER
    )
    editor = CodeAgent(tools=[], model=model, managed_agents=[researcher], instructions=shop.EDITOR)
    editor.run(shop.NEWSLETTER)
