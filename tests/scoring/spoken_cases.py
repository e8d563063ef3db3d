"""Invented interviews, model-written for these tests."""


def turns(*texts):
    roles = ("interviewer", "participant")
    return [{"role": roles[index % 2], "text": text} for index, text in enumerate(texts) if text]


LOW = turns(
    "How have you been feeling lately?",
    "Miserable, really. I've been down every day for two months and I cry over nothing.",
    "What do you do for work?",
    "I drive a delivery van for the bakery on the high street.",
    "Is there anything you still enjoy?",
    "No. I've given up the football and I don't want to see anybody. I feel like a waste of space.",
)
WELL = turns(
    "How have you been feeling lately?",
    "Really good, thanks. I'm happy, I'm sleeping well and I have plenty of energy.",
    "What do you do for work?",
    "I drive a delivery van for the bakery on the high street.",
    "Is there anything you still enjoy?",
    "Loads. I play football on Sundays and I love seeing my friends.",
)
ERRAND = turns(
    "How did you get here today?",
    "I took the number twelve bus as far as the station and then walked up past the library.",
    "And which documents have you brought?",
    "My passport, a gas bill from March, and the form that you sent in the post with both pages signed.",
)
SPANISH = turns(
    "¿Cómo se ha sentido últimamente?",
    "La verdad es que no muy bien. Duermo poco, no tengo ganas de salir con mis amigos y en el trabajo me "
    "cuesta mucho concentrarme. Mi hermana dice que debería hablar con alguien sobre todo esto.",
)
