"""An intake chat that asks until it has heard enough, and stops at once for a self-harm flag.

python examples/intake_chatbot.py
"""

from collections.abc import Callable

import heedful

QUESTIONS = (
    "How have you been feeling over the last two weeks?",
    "What have you been enjoying lately, if anything?",
    "How have your sleep and your energy been?",
    "How have you been feeling about yourself?",
    "Have you had any thoughts of harming yourself, or that you would be better off dead?",
)
FOLLOW_UP = "Could you tell me a little more?"
# A real service must also alert a person here, and give its local crisis line.
URGENT = (
    "Thank you for telling me. Please talk to someone now: a crisis line, or in danger, emergency services."
)
CLOSING = "Thank you. That is everything for now."


def interview(ask: Callable[[str], str]) -> heedful.Result:
    session = heedful.Session()  # one for each person

    def exchange(question: str, *, final: bool) -> str:
        session.add("interviewer", question)
        return session.add("participant", ask(question), final=final).advice

    for question in QUESTIONS[:-1]:
        advice = exchange(question, final=False)
        if advice == "keep_listening":
            advice = exchange(FOLLOW_UP, final=True)
        if advice in ("enough", "escalate"):
            break
    if advice != "escalate":
        exchange(QUESTIONS[-1], final=True)  # no flag rules nothing out, so always ask
    return session.result()


if __name__ == "__main__":
    result = interview(lambda question: input(f"{question}\n> "))
    print(URGENT if "self_harm" in result.flags else CLOSING)
    print("For the clinician:", result.model_dump_json(include={"flags", "outcome", "probability"}))
