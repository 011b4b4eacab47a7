"""What the examples share: a shop's data, and the prompts that its agents have in every framework."""

TRIAGE = "Work out what the customer needs, and pass them to the colleague who can help."
BILLING = "You answer questions about invoices and refunds. Look an invoice up before you speak of it."
SHIPPING = "You answer questions about parcels and delivery dates."
EDITOR = "You put together the shop's newsletter. Have the facts looked up, and then write one paragraph."
RESEARCHER = "Give three short facts on the subject that you are asked about."

QUESTION = "Why was I charged twice on invoice 1042?"
NEWSLETTER = "Write this week's piece on oolong tea."
POLICY_QUESTION = "How many days do I have to return an unopened tin?"
POLICIES = [
    "Return policy. You may return an unopened tin within 30 days of delivery, and we refund the full price.",
    "Shipping policy. Parcels leave our warehouse in Nantou on weekdays, and reach most addresses by Friday.",
    "Storage advice. Keep loose leaves in a dark cupboard, away from coffee, spices and steam.",
]


def find_invoice(number, is_down):
    if is_down:
        raise ConnectionError("the billing database did not answer")
    return f"Invoice {number}: 2 tins of oolong, 36 dollars. Charged on 3 May and again on 4 May."
