"""The one table of header spellings. Headers are compared without case, accents, spaces or punctuation."""

_BY_SIDE = {
    "": "{side}team {side}teamname team{side} {side} {side}name {side}side {side}club team{n} team{n}name "
    "{side}id {side}teamid {side}teamapiid team{letter} {initial}team {initial}t",
    "_goals": "ft{initial}g {initial}g {side}goals {side}score score{side} goals{side} {side}teamgoal "
    "{side}teamgoals {side}teamscore {side}teamgoalcount ft{side}goals {side}goalsft ft{side} {side}goal "
    "fulltime{side}goals scorefulltime{side} score{n} goals{n} team{n}score team{n}goals {initial}score {initial}goals",
}


def _sided(suffix: str, side: str, n: int, letter: str) -> str:
    return _BY_SIDE[suffix].format(side=side, initial=side[0], n=n, letter=letter)


# Earlier spellings win, and earlier roles choose their column first.
ROLES = {
    role: spellings.split()
    for role, spellings in {
        "date": "matchdate date eventdate gamedate fixturedate commencetime datetime matchdatetime kickoffdate "
        "startdate utcdate dateutc dategmt kickoffutc kickoff kickofftime starttime datedumatch datum fecha data "
        "matchday day timestamp",
        "time": "time kickoff kickofftime ko kotime matchtime starttime uhrzeit heure hora",
        "home": _sided("", "home", 1, "a")
        + " host local equipedomicile domicile heim heimteam casa mandante",
        "away": _sided("", "away", 2, "b")
        + " visitor visitors visitingteam guest visitante equipeexterieur exterieur gast auswarts fora",
        "fixture": "match fixture game event eventname matchname matchup teams",
        "home_goals": _sided("_goals", "home", 1, "a") + " heimtore goleslocal",
        "away_goals": _sided("_goals", "away", 2, "b") + " visitorscore gasttore golesvisitante",
        "result": "ftr res result ftresult fulltimeresult matchresult finalresult resultat resultado ergebnis winner",
        "score": "score ftscore finalscore fulltimescore scoreft ft fulltime",
        "league": "div division league leaguename competition sportkey tournament sporttitle championnat liga "
        "comp leagueid",
        "country": "country countryname",
        "season": "season saison temporada",
        "id": "matchid eventid fixtureid gameid matchapiid id",
        "bookmaker": "bookmakerkey bookmaker bookie bookmakername book sportsbook site provider bookmakertitle "
        "bookmakerid operator expert forecaster model source",
        "bookmaker_title": "bookmakertitle",
        "outcome": "outcomename runnername selectionname selection outcome runner pick bet label side",
        "price": "price odds odd outcomeprice decimalodds oddsdecimal americanodds bestbackkickoff bestback "
        "bestbackprice backprice backodds back cote quote cuota probability prob value",
        "market": "market marketkey markettype marketname bettype",
        "side": "side backlay pricetype",
        "in_play": "inplay islive live isinplay",
        "won": "iswinner runnerstatus won",
        "completed": "completed finished iscompleted",
        "snapshot": "snapshottime snapshot snapshotat scrapedat scrapetime fetchedat collectedat capturedat "
        "retrievedat recordedat observedat oddstime oddstimestamp lastupdate lastupdated updatedat updated "
        "dateduscraping timestamp",
    }.items()
}

# How the three columns of a quote name their outcome. Longer spellings are tried first.
HOME = "homewin hometeamwin hometeam home team1win team1 domicile heim local win1 hw h 1".split()  # noqa: SIM905
DRAW = "draw tie nul remis empate d x n".split()  # noqa: SIM905
AWAY = "awaywin awayteamwin awayteam away team2win team2 exterieur gast visitante win2 aw a 2".split()  # noqa: SIM905

# What the rest of such a column's name can say.
QUALIFIERS = {
    word: meaning
    for meaning, spellings in {
        "other market": "ht half halftime 1h 2h 1st 2nd 2t fh eh ah handicap hcp spread dc dnb lay live inplay "
        "corners corner cards goals xg form wins draws count pts points stake profit pnl ev edge kelly volume",
        "closing": "close closing closed cls",
        "early": "open opening opener early initial",
        "best": "max maximum best highest top bbmx",
        "average": "avg average mean median bbav consensus min",
        "derived": "implied imp impl fair novig norm normalised normalized devig",
        "probability": "prob probs probability probabilities proba pct percent percentage chance",
        "model": "model pred predicted prediction forecast",
        "nothing": "odds odd price prices ft fulltime 1x2 h2h win decimal dec american us fractional moneyline ml "
        "back cote quote cuota match result",
    }.items()
    for word in spellings.split()
}

MAIN_MARKET = {
    "h2h",
    "h2h3way",
    "1x2",
    "ft1x2",
    "1x2ft",
    "matchodds",
    "matchwinner",
    "matchresult",
    "moneyline",
}
MAIN_MARKET |= {
    "ml",
    "3way",
    "threeway",
    "fulltimeresult",
    "fulltime",
    "ftresult",
    "result",
    "windrawwin",
    "ftr",
}

# Misprints in football-data.co.uk's own headers.
MISPRINTS = {"b36ca": "B365CA"}
