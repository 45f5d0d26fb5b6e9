"""The abbreviations that people use in the names of columns, spelt out."""

from functools import lru_cache

from clew.cypher.describe.english import words

_SURE = """
    acct account, addr address, amt amount, apt apartment, asgn assigned, avail available,
    avg average, bal balance, bday birthday, bldg building, cd code, cfg configuration, cmt comment,
    cnt count, crs course, ctry country, cntry country, ccy currency, cust customer,
    dept department, desc description, descr description, dest destination, dob date of birth,
    dod date of death, dt date, dttm date time, dur duration, eqp equipment, equip equipment,
    evt event, flg flag, fname first name, freq frequency, grp group, hdr header, hq headquarters,
    hrs hours, img image, lang language, len length, lic licence, lname last name, lng longitude,
    lon longitude, lvl level, mbr member, mfg manufacturing, mfr manufacturer, mgr manager,
    mins minutes, msg message, mth month, nbr number, nm name, nr number, num number,
    org organisation, pct percent, pkg package, pmt payment, pymt payment, prio priority,
    prj project, proj project, pts points, pwd password, qty quantity, rcvd received, rgn region,
    rpt report, rpts reports, sched scheduled, secs seconds, sev severity, sname surname,
    src source, sts status, stu student, supv supervisor, svc service, tel telephone, tgt target,
    tkt ticket, tot total, txn transaction, trx transaction, txt text, typ type, usr user,
    veh vehicle, ver version, whs warehouse, wk week, wt weight, yob year of birth, yr year,
    yrs years, firstname first name, lastname last name, fullname full name, username user name
"""
_LIKELY = """
    adj adjusted, auth author, cat category, chg change, co company, comp company, curr currency,
    dep dependency, dist distance, emp employee, empl employee, doc document, est estimated,
    exp expiry, fac faculty, hist history, hr hour, ht height, inv invoice, lat latitude,
    loc location, mem member, ord order, orig origin, pop population, pos position, prod product,
    prof professor, ref reference, reg registration, req request, sal salary, temp temperature,
    ts time, val value, vol volume, wh warehouse
"""
"""Each has other meanings too: good enough to look a name up by, but not to show."""
_AMBIGUOUS = ("auth", "cat", "co", "comp", "dep", "exp", "hr", "inv", "pop", "prof", "reg", "temp")
"""These stay as they are where they are a whole name."""
_SHOWN = dict(entry.strip().split(" ", 1) for entry in _SURE.split(","))
_SPELT = _SHOWN | dict(entry.strip().split(" ", 1) for entry in _LIKELY.split(","))


@lru_cache(maxsize=8192)
def spelt_out(identifier: str, guessing: bool = True) -> str:
    """`custDOB` is "customer date of birth", and `order_no` "order number"."""
    parts = words(identifier).split()
    if len(parts) == 1 and parts[0] in _AMBIGUOUS:
        return parts[0]
    if len(parts) > 1 and parts[-1] == "no":
        parts[-1] = "number"
    if parts[-1:] == ["name"] and parts[-2:-1] in (["f"], ["l"]):
        parts[-2] = "first" if parts[-2] == "f" else "last"
    spelt = _SPELT if guessing else _SHOWN
    return " ".join(spelt.get(part, part) for part in parts) or identifier


def shown(identifier: str) -> str:
    """With only those spelt out that have one meaning."""
    return spelt_out(identifier, guessing=False)


def abbreviates(short: str, long: str) -> bool:
    """Whether it is the other with letters left out, but not the first: "stn" for "station"."""
    letters = iter(long)
    return short[:1] == long[:1] and all(letter in letters for letter in short)
