from django.db import models


class Named(models.Model):
    name = models.CharField(max_length=80)

    class Meta:
        abstract = True
        ordering = ["name"]

    def __str__(self):
        return self.name


class Supplier(Named):
    pass


class Shelf(Named):
    pass


class Tag(Named):
    pass


class Product(Named):
    price = models.DecimalField(max_digits=8, decimal_places=2)
    status = models.CharField(max_length=10, default="draft", choices=[("draft", "Draft"), ("sale", "On sale")])
    supplier = models.ForeignKey(Supplier, models.PROTECT)
    shelf = models.ForeignKey(Shelf, models.PROTECT)
    tags = models.ManyToManyField(Tag, blank=True)
    fragile = models.BooleanField(default=False)
    manual = models.FileField(blank=True)


class Variant(models.Model):
    product = models.ForeignKey(Product, models.CASCADE)
    colour = models.CharField(max_length=20)

    def __str__(self):
        return self.colour
