import sys

import shop
from pydantic_ai import Agent, ModelRetry, RunContext

editor = Agent("openai:gpt-4o", name="editor", instructions=shop.EDITOR)
researcher = Agent("openai:gpt-4o", name="researcher", instructions=shop.RESEARCHER)
billing = Agent("openai:gpt-4o", name="billing", instructions=shop.BILLING)


@editor.tool
async def research(context: RunContext[None], subject: str) -> str:
    """Looks up facts on a subject."""
    result = await researcher.run(subject, usage=context.usage)
    return result.output


@billing.tool_plain
def lookup_invoice(number: str) -> str:
    """Fetch an invoice by its number."""
    try:
        return shop.find_invoice(number, is_down=True)
    except ConnectionError as error:
        # Any other exception ends the run, and the model never hears of it.
        raise ModelRetry(str(error)) from error


if sys.argv[1] == "tool-error":
    print(billing.run_sync(shop.QUESTION).output)
else:
    print(editor.run_sync(shop.NEWSLETTER).output)
