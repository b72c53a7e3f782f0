"""The one table of spellings. They are compared without case, accents, spaces or punctuation."""


def _list(spellings: str) -> list[str]:
    return spellings.split()


def _meanings(groups: dict[str, str]) -> dict[str, str]:
    return {word: meaning for meaning, spellings in groups.items() for word in spellings.split()}


_TEAM = (
    "{side}team {side}teamname team{side} teams{side}name {side} {side}name {side}side {side}club team{n} "
    "team{n}name {side}id {side}teamid {side}teamapiid team{letter} {initial}team {initial}t"
)
_GOALS = (
    "ft{initial}g {initial}g {side}goals {side}score score{side} goals{side} {side}teamgoal {side}teamgoals "
    "{side}teamscore {side}teamgoalcount ft{side}goals ft{side}score {side}goalsft {side}ftscore {side}ftgoals "
    "{side}scoreft goals{initial}ft goals{initial} ft{side} {side}goal fulltime{side}goals "
    "fulltime{side}teamgoals scorefulltime{side} score{n} goals{n} team{n}score team{n}goals {initial}score "
    "{initial}goals {side} {initial}"
)
_HOME = {"side": "home", "initial": "h", "n": 1, "letter": "a"}
_AWAY = {"side": "away", "initial": "a", "n": 2, "letter": "b"}

# Earlier spellings win, and earlier roles choose their column first.
ROLES = {
    role: _list(spellings)
    for role, spellings in {
        "date": "commencetime matchdate eventdate gamedate fixturedate date datetime matchdatetime kickoffdate "
        "startdate utcdate dateutc dategmt kickoffutc kickoff kickofftime starttime marketstarttime "
        "datedumatch datum fecha data matchday day timestamp",
        "time": "time kickoff kickofftime ko kotime matchtime starttime uhrzeit heure hora",
        "home": f"{_TEAM.format(**_HOME)} host local equipedomicile domicile heim heimteam casa mandante",
        "away": f"{_TEAM.format(**_AWAY)} visitor visitors visitingteam guest visitante equipeexterieur "
        "exterieur gast auswarts fora",
        "fixture": "match fixture game event eventname matchname matchup teams",
        "home_goals": f"{_GOALS.format(**_HOME)} heimtore goleslocal",
        "away_goals": f"{_GOALS.format(**_AWAY)} visitorscore gasttore golesvisitante",
        "result": "ftr res result ftresult fulltimeresult matchresult finalresult resultat resultado ergebnis winner",
        "score": "score ftscore finalscore fulltimescore scoreft ft fulltime",
        "status": "completed finished iscompleted status matchstatus fixturestatusshort",
        "league": "div division league leaguename competition competitionname sportkey tournament sporttitle "
        "championnat liga comp leagueid",
        "country": "country countryname",
        "season": "season saison temporada",
        "id": "matchid eventid fixtureid gameid matchapiid id",
        "bookmaker": "bookmakerkey bookmaker bookie bookmakername bookiename book bookname sportsbook site "
        "provider bookmakertitle bookmakerid operator expert source",
        "bookmaker_title": "bookmakertitle",
        "model": "model modelname forecaster",
        "outcome": "outcomename runnername selectionname selection outcome runner pick bet label side name",
        "price": "price odds odd outcomeprice decimalodds oddsdecimal americanodds bestbackkickoff bestback "
        "bestbackprice backprice backodds back cote quote cuota probability prob value",
        "market": "market marketkey markettype marketname bettype",
        "side": "side backlay pricetype",
        "kind": "type oddstype phase timing",
        "period": "period scope",
        "in_play": "inplay islive live isinplay",
        "won": "iswinner runnerstatus won",
        "snapshot": "snapshottime snapshot snapshotat scrapedat scrapetime scrapedate scraped datescraped "
        "fetchedat fetchtime collectedat capturedat retrievedat recordedat observedat createdat oddstime "
        "oddsdate oddstimestamp lastupdate lastupdated lastseen updatedat updatetime updated dateduscraping "
        "timestamp ts",
    }.items()
}

# How the three columns of a quote name their outcome. Longer spellings are tried first.
HOME = _list("homewin hometeamwin hometeam home home team1win team1 domicile heim local casa win1 hw 1 w1 p1 h")
AWAY = _list("awaywin awayteamwin awayteam away visitor team2win team2 exterieur gast visitante fora win2 aw 2 w2 p2 a")
DRAW = _list("draw tie nul remis empate d x n")

# What the rest of such a column's name can say.
QUALIFIERS = _meanings(
    {
        "other market": "ht half halftime 1h 2h h1 h2 1st 2nd 2t fh eh ah handicap hcp spread dnb lay live "
        "inplay corners corner cards bookings wins draws n num count pts points profit pnl ev edge kelly volume",
        "closing": "close closing closed cls end",
        "early": "open opening opener early initial start",
        "best": "max maximum best highest top bbmx",
        "average": "avg average mean median bbav consensus min",
        "derived": "implied imp impl fair novig norm normalised normalized devig",
        "probability": "prob probs probability probabilities proba pct percent percentage chance",
        "model": "model pred predicted prediction forecast",
        "nothing": "odds odd price prices ft fulltime 1x2 h2h win decimal dec american us fractional moneyline "
        "ml back cote quote cuota match result current latest bookmaker bookie",
    }
)

# What a cell of a long table can say about its row.
ROW_LABELS = _meanings(
    {
        "unwanted": "lay l ip inplay live ht 1h 2h h1 h2 half halftime firsthalf secondhalf 1sthalf 2ndhalf",
        "closing": "close closing closed",
    }
)
MAIN_MARKET = set(
    _list(
        "h2h h2h3way 1x2 ft1x2 1x2ft matchodds matchwinner matchresult moneyline ml 3way threeway "
        "fulltimeresult fulltime ftresult result windrawwin ftr homedrawaway full time match ft"
    )
)
UNFINISHED = set(
    _list(
        "0 00 false no n f incomplete suspended canceled cancelled canc postponed pst abandoned abd ns "
        "notstarted scheduled timed tbd upcoming fixture inplay inprogress live paused 1h 2h ht aet pen"
    )
)

# Misprints in football-data.co.uk's own headers.
MISPRINTS = {"b36ca": "B365CA"}
