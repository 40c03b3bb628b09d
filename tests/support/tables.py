"""Invented tables, and Quinlan's weather days."""

LEAKY_TABLE = "leak,size,label\n" + "".join(
    f"{c},{n * 7 % 5},{c}\n" for n, c in enumerate("ab" * 10)
)
# Quinlan's weather days, a letter a cell.
DAYS = "SHHFN SHHTN OHHFY RMHFY RCNFY RCNTN OCNTY SMHFN SCNFY RMNFY SMNTY OMHTY OHNFY RMHTN"
COLUMNS = {
    "Outlook": ("Sunny", "Overcast", "Rainy"),
    "Temp": ("Hot", "Mild", "Cool"),
    "Humidity": ("High", "Normal"),
    "Windy": ("False", "True"),
    "Play": ("No", "Yes"),
}


def weather(days):
    spelt = [
        [
            next(v for v in values if v[0] == c)
            for c, values in zip(day, COLUMNS.values(), strict=True)
        ]
        for day in days
    ]
    return "".join(",".join(row) + "\n" for row in [COLUMNS, *spelt])
