"""Units of measure, by the words and symbols that stand for them."""

from dataclasses import dataclass

_LISTED = {
    "data": "B 1 byte bytes, KB 1024 kb kib kilobyte, MB 1048576 mb mib megabyte meg,"
    "GB 1073741824 gb gib gigabyte gig, TB 1099511627776 tb tib terabyte",
    "mass": "mg 0.001 mg milligram, g 1 g gram, kg 1000 kg kilo kilogram, t 1000000 t tonne ton,"
    "µg 0.000001 mcg microgram, lb 453.59237 lb pound, oz 28.349523125 oz ounce",
    "length": "mm 0.001 mm millimetre millimeter, cm 0.01 cm centimetre centimeter,"
    "m 1 m metre meter, km 1000 km kilometre kilometer, ft 0.3048 ft foot feet,"
    "mi 1609.344 mi mile, inches 0.0254 inch, yd 0.9144 yd",
    "volume": "ml 0.001 ml millilitre milliliter, l 1 l litre liter ltr, hl 100 hl hectolitre,"
    "cl 0.01 cl, dl 0.1 dl, m³ 1000 m3",
    "area": "m² 1 sqm m2, ha 10000 ha hectare, acres 4046.8564224 acre, km² 1000000 km2,"
    "ft² 0.09290304 sqft ft2",
    "speed": "km/h 1 kph kmh, m/s 3.6 m/s, mph 1.609344 mph, knots 1.852 kn",
    "frequency": "Hz 1 hz, kHz 1000 khz, MHz 1000000 mhz, GHz 1000000000 ghz",
    "time": "ms 0.001 ms millis millisecond, seconds 1 s sec second, minutes 60 min minute,"
    "hours 3600 h hr hour, days 86400 day, weeks 604800 wk week, months 2629800 mth month,"
    "years 31557600 yr year",
    "power": "W 1 watt, kW 1000 kw kilowatt, MW 1000000 mw megawatt, GW 1000000000 gw",
    "energy": "Wh 0.001 wh, kWh 1 kwh, MWh 1000 mwh, GWh 1000000 gwh",
    "money": "cents 0.01 cent pence, EUR 1 eur euro €, USD 1 usd dollar $, GBP 1 gbp £",
    "share": "% 1 % pct percent",
    "scale": "thousands 1000 k thousand, millions 1000000 million, billions 1000000000 bn billion",
}


@dataclass(frozen=True)
class Unit:
    name: str
    dimension: str
    size: float


UNITS = {
    spelling: Unit(name, dimension, float(size))
    for dimension, listed in _LISTED.items()
    for name, size, *spellings in map(str.split, listed.split(","))
    for each in spellings
    for spelling in (name.lower(), each, each + "s" * (len(each) > 1))
    if spelling != "b"
}


def converted(number: float, given: Unit | None, stored: Unit | None) -> float:
    """A number in the unit that a property is stored in. Currencies are never exchanged."""
    if stored and (stored.dimension == "scale" or (given and given.dimension == stored.dimension)):
        size = given.size if given and given.dimension == stored.dimension else 1
        number = round(number * size / stored.size, 9)
        return int(number) if number == int(number) else number
    return number
