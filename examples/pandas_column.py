"""Screen a column of free-text answers, one person a row. Needs pandas.

python examples/pandas_column.py
"""

import pandas as pd

import heedful

COLUMNS = ["flags", "outcome", "reason", "probability", "error"]


def screen(texts: pd.Series) -> pd.DataFrame:
    """A row of results for each text. One that cannot be read gets an error, and the rest go on."""

    def row(text: str) -> dict[str, object]:
        try:
            return heedful.score(text).model_dump()
        except heedful.HeedfulError as error:
            return {"error": str(error)}

    return pd.DataFrame(map(row, texts.fillna("")), index=texts.index, columns=COLUMNS)


if __name__ == "__main__":
    forms = pd.DataFrame(
        {
            "answer": [
                "I have felt low and empty nearly every day this month. I wake at four and cannot get back "
                "to sleep, I have stopped seeing my friends, and nothing I used to like interests me now.",
                "I have been in good spirits these last two weeks. I am sleeping well, I have plenty of "
                "energy, and I am enjoying work and looking forward to our holiday at the end of the month.",
                "Fine, thanks.",
                None,
            ]
        }
    )
    print(forms.join(screen(forms["answer"])).to_string(max_colwidth=30))
