from itertools import product

from django.contrib.auth.models import User
from shop.models import Product, Shelf, Supplier, Tag

User.objects.create_superuser("admin", password="correct-horse")
for place, trade in product("Alpine Baltic Coastal Delta Harbour Nordic".split(), "Foundry Glass Mills Timber Tools".split()):
    Supplier.objects.create(name=f"{place} {trade}")
for aisle, number in product("ABCDEFGHI", range(1, 31)):
    Shelf.objects.create(name=f"{aisle}-{number:02}")
for name in "garden gift indoor kitchen office outdoor".split():
    Tag.objects.create(name=name)
materials = "Ash Bamboo Brass Cedar Clay Copper Cork Iron Linen Maple Oak Steel".split()
things = "basket bench bowl box chair clock crate frame hook jar ladle lamp mat mug rack shelf spoon stool tray vase".split()
for n, (material, thing) in enumerate(product(materials, things)):
    Product.objects.create(name=f"{material} {thing}", price=5 + n % 90, status="sale" if n % 4 else "draft",
                           supplier_id=1 + n % 30, shelf_id=1 + n)
