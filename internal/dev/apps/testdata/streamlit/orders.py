"""An order desk. It keeps its state in JSON files, where the jobs' checks read it."""

import csv
import io
import json
from pathlib import Path

import streamlit as st

PRICES = {"Apples": 2, "Flour": 3, "Olive oil": 9, "Rice": 4, "Saffron": 25}


def load(name):
    path = Path(name)
    return json.loads(path.read_text()) if path.exists() else []


def save(name, rows):
    Path(name).write_text(json.dumps(rows))


def order_page():
    customer = st.text_input("Customer")
    product = st.selectbox("Product", PRICES)
    quantity = st.slider("Quantity", 1, 50, 10)
    shipping = st.radio("Shipping", ["Standard", "Express"], horizontal=True)
    gift = st.checkbox("Gift wrap")
    total = PRICES[product] * quantity + (15 if shipping == "Express" else 0) + (4 if gift else 0)
    st.write(f"Quote for {customer or 'nobody'}: {quantity} of {product}, {total} EUR")
    if st.button("Place order", type="primary"):
        order = dict(customer=customer, product=product, quantity=quantity, shipping=shipping, gift=gift)
        orders = [*load("orders.json"), order]
        save("orders.json", orders)
        st.success(f"Order {len(orders)} was placed")


def stock_page():
    upload = st.file_uploader("Stock list", type="csv")
    if upload is None:
        return
    rows = list(csv.DictReader(io.StringIO(upload.getvalue().decode())))
    st.table(rows)
    skipped = st.multiselect("Leave out", [row["item"] for row in rows])
    least = st.number_input("Least count", min_value=0, value=0)
    kept = [row["item"] for row in rows if row["item"] not in skipped and int(row["count"]) >= least]
    st.write(f"{len(kept)} of {len(rows)} rows will be imported")
    if st.button("Import"):
        save("stock.json", kept)
        st.success(f"Imported {len(kept)} rows")


def notes_page():
    notes = load("notes.json")
    with st.form("note", clear_on_submit=True):
        text = st.text_area("Note")
        if st.form_submit_button("Add note"):
            notes.append(text)
            save("notes.json", notes)
    st.write(f"Notes kept: {len(notes)}")
    for i, note in enumerate(notes):
        with st.expander(note.partition("\n")[0]):
            st.text(note)
            if st.button(f"Delete note {i + 1}"):
                confirm_delete(i)


@st.dialog("Delete this note?")
def confirm_delete(i):
    if st.button("Delete for good"):
        notes = load("notes.json")
        del notes[i]
        save("notes.json", notes)
        st.rerun()


st.title("Order desk")
st.navigation(
    [
        st.Page(order_page, title="Orders", default=True),
        st.Page(stock_page, title="Stock", url_path="stock"),
        st.Page(notes_page, title="Notes", url_path="notes"),
    ]
).run()
