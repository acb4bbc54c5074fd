from django.contrib import admin

from .models import Product, Supplier, Variant


class VariantInline(admin.TabularInline):
    model = Variant
    extra = 0


@admin.register(Product)
class ProductAdmin(admin.ModelAdmin):
    list_display = ["name", "price", "status", "supplier"]
    list_filter = ["status"]
    search_fields = ["name"]
    autocomplete_fields = ["supplier"]
    filter_horizontal = ["tags"]
    inlines = [VariantInline]


admin.site.register(Supplier, search_fields=["name"])
