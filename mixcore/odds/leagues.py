"""football-data.co.uk's competitions, and The Odds API's keys for them."""

from typing import NamedTuple


class Division(NamedTuple):
    name: str
    sport: str = ""


DIVISIONS = {
    "E0": Division("England Premier League", "soccer_epl"),
    "E1": Division("England Championship", "soccer_efl_champ"),
    "E2": Division("England League One", "soccer_england_league1"),
    "E3": Division("England League Two", "soccer_england_league2"),
    "EC": Division("England National League"),
    "SC0": Division("Scotland Premiership", "soccer_spl"),
    "SC1": Division("Scotland Championship"),
    "SC2": Division("Scotland League One"),
    "SC3": Division("Scotland League Two"),
    "D1": Division("Germany Bundesliga", "soccer_germany_bundesliga"),
    "D2": Division("Germany 2. Bundesliga", "soccer_germany_bundesliga2"),
    "I1": Division("Italy Serie A", "soccer_italy_serie_a"),
    "I2": Division("Italy Serie B", "soccer_italy_serie_b"),
    "SP1": Division("Spain La Liga", "soccer_spain_la_liga"),
    "SP2": Division("Spain Segunda", "soccer_spain_segunda_division"),
    "F1": Division("France Ligue 1", "soccer_france_ligue_one"),
    "F2": Division("France Ligue 2", "soccer_france_ligue_two"),
    "N1": Division("Netherlands Eredivisie", "soccer_netherlands_eredivisie"),
    "B1": Division("Belgium First Division", "soccer_belgium_first_div"),
    "P1": Division("Portugal Primeira Liga", "soccer_portugal_primeira_liga"),
    "T1": Division("Turkey Süper Lig", "soccer_turkey_super_league"),
    "G1": Division("Greece Super League", "soccer_greece_super_league"),
}
COUNTRIES = {
    "ARG": "Argentina",
    "AUT": "Austria",
    "BRA": "Brazil",
    "CHN": "China",
    "DNK": "Denmark",
    "FIN": "Finland",
    "IRL": "Ireland",
    "JPN": "Japan",
    "MEX": "Mexico",
    "NOR": "Norway",
    "POL": "Poland",
    "ROU": "Romania",
    "RUS": "Russia",
    "SWE": "Sweden",
    "SWZ": "Switzerland",
    "USA": "USA",
}
_NAMES = {
    key.casefold(): division.name for code, division in DIVISIONS.items() for key in (code, division.sport) if key
}


def competition(league: str, country: str = "") -> str:
    """A name that tells one league from another: several countries have a "Super League".

    >>> competition("soccer_epl"), competition("Super League", "China")
    ('England Premier League', 'China Super League')
    """
    if known := _NAMES.get(league.casefold()):
        return known
    if league.startswith("soccer_"):
        return league.removeprefix("soccer_").replace("_", " ").title()
    return league if country.casefold() in league.casefold() else f"{country} {league}".strip()
