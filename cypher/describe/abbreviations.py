"""The abbreviations that people use in the names of columns, spelt out."""

from functools import lru_cache

from clew.cypher.describe.english import words

_LISTED = """
    acct account, addr address, adj adjusted, amt amount, apt apartment, asgn assigned, auth author,
    avail available, avg average, bal balance, bday birthday, bldg building, cat category, cd code,
    cfg configuration, chg change, cmt comment, cnt count, co company, comp company, crs course,
    ctry country, cntry country, curr currency, ccy currency, cust customer, dep dependency,
    dept department, desc description, descr description, dest destination, dist distance,
    dob date of birth, doc document, dod date of death, dt date, dttm date time, dur duration,
    emp employee, empl employee, eqp equipment, equip equipment, est estimated, evt event,
    exp expiry, fac faculty, flg flag, fname first name, freq frequency, grp group, hdr header,
    hist history, hq headquarters, hr hour, hrs hours, ht height, img image, inv invoice,
    lang language, lat latitude, len length, lic licence, lname last name, lng longitude,
    loc location, lon longitude, lvl level, mbr member, mem member, mfg manufacturing,
    mfr manufacturer, mgr manager, mins minutes, msg message, mth month, nbr number, nm name,
    nr number, num number, ord order, org organisation, orig origin, pct percent, pkg package,
    pmt payment, pymt payment, pop population, pos position, prio priority, prj project,
    proj project, prod product, prof professor, pts points, pwd password, qty quantity,
    rcvd received, ref reference, reg registration, req request, rgn region, rpt report,
    rpts reports, sal salary, sched scheduled, secs seconds, sev severity, sname surname,
    src source, sts status, stu student, supv supervisor, svc service, tel telephone,
    temp temperature, tgt target, tkt ticket, tot total, ts time, txn transaction, trx transaction,
    txt text, typ type, usr user, val value, veh vehicle, ver version, vol volume, whs warehouse,
    wh warehouse, wk week, wt weight, yob year of birth, yr year, yrs years, firstname first name,
    lastname last name, fullname full name, username user name
"""
_AMBIGUOUS = ("auth", "cat", "co", "comp", "dep", "exp", "hr", "inv", "pop", "prof", "reg", "temp")
"""These stay as they are where they are a whole name."""
_SPELT = dict(entry.strip().split(" ", 1) for entry in _LISTED.split(","))


@lru_cache(maxsize=8192)
def spelt_out(identifier: str) -> str:
    """`custDOB` is "customer date of birth", and `order_no` "order number"."""
    parts = words(identifier).split()
    if len(parts) == 1 and parts[0] in _AMBIGUOUS:
        return parts[0]
    if len(parts) > 1 and parts[-1] == "no":
        parts[-1] = "number"
    if parts[-1:] == ["name"] and parts[-2:-1] in (["f"], ["l"]):
        parts[-2] = "first" if parts[-2] == "f" else "last"
    return " ".join(_SPELT.get(part, part) for part in parts) or identifier
