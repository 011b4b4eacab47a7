import sys

import shop
from crewai import LLM, Agent, Crew, Process, Task
from crewai.tools import tool

scenario = sys.argv[1]
llm = LLM(model="gpt-4o")


@tool("Lookup invoice")
def lookup_invoice(number: str) -> str:
    """Fetch an invoice by its number."""
    return shop.find_invoice(number, scenario == "tool-error")


def newsletter():
    researcher = Agent(
        role="Tea Researcher",
        goal="Find what is worth knowing about {topic}",
        backstory=f"You are a meticulous reader of trade papers. {shop.RESEARCHER}",
        llm=llm,
    )
    if scenario in ("hierarchical", "loop"):
        task = Task(description="Write this week's piece on {topic}.", expected_output="One paragraph.")
        return Crew(agents=[researcher], tasks=[task], process=Process.hierarchical, manager_llm=llm)
    editor = Agent(
        role="Newsletter Editor",
        goal="Write pieces that customers finish",
        backstory=f"You are a world-class writer. {shop.EDITOR}",
        llm=llm,
    )
    research = Task(description="Look into {topic}.", expected_output="Three facts.", agent=researcher)
    piece = Task(description="Write this week's piece on {topic}.", expected_output="One paragraph.", agent=editor)
    return Crew(agents=[researcher, editor], tasks=[research, piece])


def support():
    clerk = Agent(role="Billing Clerk", goal="Settle invoices", backstory=shop.BILLING, tools=[lookup_invoice], llm=llm)
    return Crew(agents=[clerk], tasks=[Task(description=shop.QUESTION, expected_output="A short answer.", agent=clerk)])


crew = support() if scenario == "tool-error" else newsletter()
print(crew.kickoff(inputs={"topic": "oolong tea"}))
