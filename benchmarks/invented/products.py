"""Products in catalogues. Each size, colour and model is an entity of its own."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace

from stdnum import ean

from benchmarks.invented.companies import coined_word
from benchmarks.invented.dice import Dice
from benchmarks.invented.noise import Clerk
from benchmarks.invented.plan import Plan, Row

_LITRES = (("l", "L", "litre"), (1, 1.5, 2, 2.5, 5, 10))
_GRAMS = (("g", "gr", "grams"), (100, 200, 250, 500, 750))
_INCHES = (("in", '"', "inch"), (13, 15, 24, 27, 32, 55))
_MILLIMETRES = (("mm", "MM"), (6, 8, 10, 12, 16, 60, 80))
_GIGABYTES = (("GB", "gb", "Gigabyte"), (16, 32, 64, 128, 256, 512))
_WATTS = (("W", "watt"), (40, 60, 500, 750, 800, 1200))
_PACKS = (("pack", "pk", "pcs"), (2, 4, 6, 12, 24, 100))
# A kind's names, its category, and its units and sizes.
_KINDS = (
    (("Monitor", "Display"), "Electronics", _INCHES),
    (("Laptop", "Notebook"), "Electronics", _INCHES),
    (("Television", "TV"), "Electronics", _INCHES),
    (("Memory Card", "SD Card"), "Electronics", _GIGABYTES),
    (("Smartphone", "Mobile Phone"), "Electronics", _GIGABYTES),
    (("Wireless Speaker", "Bluetooth Speaker"), "Electronics", _WATTS),
    (("Hammer Drill", "Impact Drill"), "Tools", _WATTS),
    (("Hex Bolt", "Hexagon Screw"), "Tools", _MILLIMETRES),
    (("Ball Bearing", "Bearing"), "Tools", _MILLIMETRES),
    (("Wall Paint", "Emulsion"), "Tools", _LITRES),
    (("Stainless Kettle", "Electric Kettle"), "Home", _LITRES),
    (("Vacuum Cleaner", "Vacuum"), "Home", _WATTS),
    (("Storage Box", "Container"), "Home", _LITRES),
    (("Ground Coffee", "Coffee"), "Grocery", _GRAMS),
    (("Scented Candle", "Candle"), "Home", _GRAMS),
    (("Ballpoint Pen", "Ball Pen"), "Office", _PACKS),
    (("Ink Cartridge", "Ink"), "Office", _PACKS),
    (("Sports Socks", "Socks"), "Clothing", _PACKS),
)
_LINES = ("", "", "Pro", "Classic", "Plus", "Max", "Eco", "Ultra", "Compact", "Mini", "Prime")
_COLOURS = ("Black", "White", "Silver", "Red", "Blue", "Green", "Grey", "Dark Blue", "Yellow")
_PRAISE = (
    "New",
    "Genuine",
    "High Quality",
    "with Warranty",
    "Retail Box",
    "Free Delivery",
    "Heavy Duty",
    "Best Seller",
)
_MODELS = ("??-####", "?###", "???##?", "??###-??", "%####", "?%-###?")


@dataclass(frozen=True)
class Product:
    brand: str
    line: str
    kind: int
    size: float
    colour: str
    model: str
    barcode: str
    price: float


class Products:
    def __init__(self, dice: Dice, plan: Plan) -> None:
        self.dice, self.plan = dice, plan
        self.brands = [coined_word(dice) for _ in range(max(plan.names // 20, 6))]
        self.kinds = dice.sample(range(len(_KINDS)), dice.one(3, 8, len(_KINDS)))
        chances = {"brand": 1, "model": 0.7, "barcode": 0.4, "price": 1, "category": 0.7, "description": 0.5}
        self.facts = {fact for fact, chance in chances.items() if dice.chance(chance * plan.richness)} or {"price"}
        self.numbered = dice.one(0.3, 0.8, 1)

    def group(self) -> list[Product]:
        dice, kind = self.dice, self.dice.choice(self.kinds)
        first = Product(
            brand=dice.popular(self.brands),
            line=dice.choice(_LINES) if dice.chance(0.6) else coined_word(dice),
            kind=kind,
            size=dice.choice(_KINDS[kind][2][1]),
            colour=dice.popular(_COLOURS) if dice.chance(0.7) else "",
            model=dice.fill(dice.choice(_MODELS)) if dice.chance(self.numbered) else "",
            barcode=self._barcode(dice.fill("%######")),
            price=dice.lognormvariate(3.5, 1.1) + 1,
        )
        variants = dice.one(1, 1, 2, 4) if dice.chance(self.plan.traps + 0.05) else 0
        return [first, *(self._variant(first) for _ in range(variants))]

    def key(self, entity: Product) -> Hashable:
        return entity.brand, entity.line, entity.kind, entity.size, entity.colour, entity.model

    def later(self, entity: Product) -> Product:
        return replace(entity, price=entity.price * self.dice.uniform(0.7, 1.3))

    def layout(self) -> Callable[[Product, Clerk], Row]:
        dice, facts = self.dice, self.facts
        header, split = dice.one("name", "title", "product", "item"), dice.chance(0.25)
        repeats = {fact for fact in ("brand", "model") if fact not in facts or dice.chance(0.6)}

        def write(product: Product, clerk: Clerk) -> Row:
            names, category, (units, _) = _KINDS[product.kind]
            kind, size = clerk.form(names), f"{product.size}{clerk.form(('', ' '))}{clerk.form(units)}"
            model = clerk.code(product.model, 0.02)
            details = [kind, *([] if split else [size, "" if clerk.errs("word", 0.15) else product.colour])]
            details += [model] if "model" in repeats and not clerk.errs("word", 0.25) else []
            if clerk.errs("swap", 0.7):
                dice.shuffle(details)
            brand = product.brand if "brand" in repeats and not clerk.errs("word", 0.1) else ""
            words = [brand, product.line, *details, *(word for word in _PRAISE if clerk.errs("word", 0.07))]
            row = {header: clerk.text(" ".join(filter(None, words)))}
            if split:
                row |= {"size": size, "colour": clerk.optional(product.colour)}
            price = product.price * (dice.uniform(0.85, 1.15) if clerk.errs("format", 1) else 1)
            praise = ", ".join(dice.sample(_PRAISE, 2)).lower() if clerk.noise else "in stock"
            values = {
                "brand": clerk.text(product.brand, 0.1),
                "model": model,
                "barcode": clerk.code(product.barcode, 0.03),
                "price": f"{price:.2f}",
                "category": category,
                "description": f"{product.colour} {kind.lower()} by {product.brand}, {size}, {praise}".strip(),
            }
            return row | {fact: clerk.optional(value) for fact, value in values.items() if fact in facts}

        return write

    def _barcode(self, maker: str) -> str:
        body = maker + self.dice.fill("#####")
        return body + ean.calc_check_digit(body)

    def _variant(self, of: Product) -> Product:
        dice = self.dice
        model = of.model and dice.one(of.model[:-1] + dice.fill("#"), of.model + dice.fill("?"))
        variant = replace(of, model=model, barcode=self._barcode(of.barcode[:7]))
        how = dice.one("size", "size", "colour", "colour", "line", "model")
        if how == "colour" and of.colour:
            return replace(variant, colour=dice.choice(_COLOURS), model=dice.one(model, of.model))
        variant = replace(variant, price=of.price * dice.uniform(0.7, 1.6))
        if how == "line":
            return replace(variant, line=dice.choice(_LINES))
        return variant if how == "model" else replace(variant, size=dice.choice(_KINDS[of.kind][2][1]))
