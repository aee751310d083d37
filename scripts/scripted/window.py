"""A GTK 3 window for tests and the benchmark. It prints each thing done to it, and runs each line of its input as a change."""

import os
import sys

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk

GLib.set_prgname(sys.argv[1])
window = Gtk.Window(title=f"{sys.argv[1]} window")
box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
window.add(box)
status = Gtk.Label(label="Waiting")
box.add(status)


def say(text):
    print(text, flush=True)


def button(label, then=lambda: None):
    widget = Gtk.Button(label=label)
    widget.connect("clicked", lambda _: (say(f"clicked {label}"), then()))
    box.add(widget)
    widget.show()
    return widget


def field(name):
    widget = Gtk.Entry()
    widget.get_accessible().set_name(name)
    widget.connect("changed", lambda _: say(f"{name} holds {widget.get_text()}"))
    widget.connect("activate", lambda _: say(f"entered {name}"))
    box.add(widget)
    return widget


def freeze(widget, _event):
    widget.disconnect_by_func(freeze)
    say("frozen")
    os.read(0, 1)


def change(*_):
    line = sys.stdin.readline()
    if not line:
        return Gtk.main_quit()
    exec(line)
    say("changed")
    return True


button("Run", lambda: status.set_text("Completed"))
button("Delete")
button("Delete")
button("Locked").set_sensitive(False)
button("Quit", Gtk.main_quit)
box.add(Gtk.CheckButton(label="Remember"))
field("City")
street = field("Street")
password = field("Password")
password.set_text("hunter2")
password.set_visibility(False)
window.show_all()
button("Hidden").hide()
GLib.io_add_watch(sys.stdin, GLib.IO_IN | GLib.IO_HUP, change)
GLib.idle_add(say, "ready")
Gtk.main()
