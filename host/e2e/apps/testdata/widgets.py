"""Shows the widgets that ?page= names, and writes what they return to PAGE.json on every run."""

import datetime
import json
import os

import streamlit as st

COLOURS = ["red", "green", "blue", "dark blue"]


def fields():
    return {
        "name": st.text_input("Name", "Ada"),
        "notes": st.text_area("Notes", "old"),
        "count": st.number_input("Count", 0, 100, 5),
        "price": st.number_input("Price", value=1.5),
    }


def moments():
    return {
        "day": st.date_input("Day", datetime.date(2031, 6, 15)),
        "alarm": st.time_input("Alarm", datetime.time(8, 45)),
        "colour": st.color_picker("Ink", "#ff0000"),
    }


def lists():
    return {
        "paint": st.selectbox("Paint", COLOURS),
        "town": st.selectbox("Town", [f"Town {n}" for n in range(300)], index=None),
        "flags": st.multiselect("Flags", COLOURS, ["red"]),
    }


def sliders():
    return {
        "volume": st.slider("Volume", 0, 100, 20),
        "span": st.slider("Span", 0.0, 10.0, (2.0, 8.0), 0.5),
        "size": st.select_slider("Size", ["small", "medium", "large", "huge"]),
    }


def choices():
    return {
        "agree": st.checkbox("Agree"),
        "dark": st.toggle("Dark", True),
        "post": st.radio("Post", ["Letter", "Parcel"]),
        "tags": st.pills("Tags", ["Work", "Home", "Urgent"], selection_mode="multi", default=["Home"]),
        "view": st.segmented_control("View", ["List", "Grid"], default="List"),
        "stars": st.feedback("stars"),
        "thumb": st.feedback("thumbs"),
    }


def sending():
    sent = st.session_state.setdefault("sent", [])
    with st.form("order"):
        order = [st.text_input("Item"), st.checkbox("Gift")]
        if st.form_submit_button("Order"):
            sent.append(order)
    files = st.file_uploader("Papers", accept_multiple_files=True)
    if message := st.chat_input("Say something"):
        sent.append(message)
    return {"sent": sent, "papers": {file.name: file.getvalue().decode() for file in files}}


def table():
    return {"stock": st.data_editor([{"item": "kettle", "count": 1}, {"item": "teapot", "count": 2}])}


page = st.query_params["page"]
values = globals()[page]()
st.text("All drawn")
with open(f"{page}.part", "w") as file:
    json.dump(values, file, default=str)
os.replace(f"{page}.part", f"{page}.json")
