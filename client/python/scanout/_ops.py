"""A method for each op. `make python-ops` generates this from client/manual/ops.py.in."""

from abc import ABC, abstractmethod
from typing import Any

from . import _values as v
from ._values import OMITTED, Reply, encode_command


class Ops(ABC):
    """Each method names its op's own fields. `fields` takes those that ops share, as label is."""

    @abstractmethod
    def _run(self, command: dict[str, Any]) -> Reply:
        """Sends the command, or keeps it for later."""

    def _call(self, op: str, arguments: dict[str, Any]) -> Reply:
        own = {name: value for name, value in arguments.items() if name not in ("self", "fields")}
        return self._run(encode_command(op, {**own, **arguments["fields"]}))

    def send(self, op: str, /, **fields: v.Value) -> Reply:
        """Runs any op by its name."""
        return self._call(op, {"fields": fields})

    def fill(self, id: v.Text = OMITTED, **fields: v.Value) -> Reply:
        """Paints the whole canvas; objects stay."""
        return self._call("fill", locals())

    def clear(self, *, color: v.Value = OMITTED, **fields: v.Value) -> Reply:
        """Resets the canvas and removes every object."""
        return self._call("clear", locals())

    def pixel(self, id: v.Text = OMITTED, *, x: v.Number = OMITTED, y: v.Number = OMITTED,
              **fields: v.Value) -> Reply:
        """One pixel."""
        return self._call("pixel", locals())

    def rect(self, id: v.Text = OMITTED, *, w: v.Number = OMITTED, h: v.Number = OMITTED,
             x: v.Number = OMITTED, y: v.Number = OMITTED, radius: v.Number = OMITTED,
             feather: v.Number = OMITTED, falloff: v.Cell = OMITTED, **fields: v.Value) -> Reply:
        """A rectangle, with a corner at x y."""
        return self._call("rect", locals())

    def circle(self, id: v.Text = OMITTED, *, r: v.Number = OMITTED, x: v.Number = OMITTED,
               y: v.Number = OMITTED, feather: v.Number = OMITTED, falloff: v.Cell = OMITTED,
               **fields: v.Value) -> Reply:
        """A disc around x y."""
        return self._call("circle", locals())

    def ellipse(self, id: v.Text = OMITTED, *, rx: v.Number = OMITTED, ry: v.Number = OMITTED,
                x: v.Number = OMITTED, y: v.Number = OMITTED, **fields: v.Value) -> Reply:
        """An ellipse around x y."""
        return self._call("ellipse", locals())

    def arc(self, id: v.Text = OMITTED, *, r: v.Number = OMITTED, x: v.Number = OMITTED,
            y: v.Number = OMITTED, start: v.Number = OMITTED, end: v.Number = OMITTED,
            pie: v.Boolean = OMITTED, **fields: v.Value) -> Reply:
        """A line along a circle around x y, or a sector."""
        return self._call("arc", locals())

    def line(self, id: v.Text = OMITTED, *, points: v.Items = OMITTED, snap: v.Boolean = OMITTED,
             **fields: v.Value) -> Reply:
        """A line through two points or more."""
        return self._call("line", locals())

    def polygon(self, id: v.Text = OMITTED, *, points: v.Items = OMITTED, rule: v.Cell = OMITTED,
                snap: v.Boolean = OMITTED, **fields: v.Value) -> Reply:
        """A polygon, which may be concave or cross itself."""
        return self._call("polygon", locals())

    def path(self, id: v.Text = OMITTED, *, d: v.Text = OMITTED, rule: v.Cell = OMITTED,
             viewbox: v.Items = OMITTED, x: v.Number = OMITTED, y: v.Number = OMITTED,
             w: v.Number = OMITTED, h: v.Number = OMITTED, tile: v.Boolean = OMITTED,
             **fields: v.Value) -> Reply:
        """An SVG path."""
        return self._call("path", locals())

    def flood(self, *, x: v.Number = OMITTED, y: v.Number = OMITTED, tolerance: v.Number = OMITTED,
              connect: v.Cell = OMITTED, **fields: v.Value) -> Reply:
        """Fills the canvas around x y, as far as that pixel's colour goes."""
        return self._call("flood", locals())

    def mesh(self, id: v.Text = OMITTED, *, polygons: v.Items = OMITTED,
             wireframe: v.Boolean = OMITTED, viewbox: v.Items = OMITTED, x: v.Number = OMITTED,
             y: v.Number = OMITTED, w: v.Number = OMITTED, h: v.Number = OMITTED,
             origin: v.Cell = OMITTED, color: v.Value = OMITTED, **fields: v.Value) -> Reply:
        """3D polygons, of which each pixel shows the nearest."""
        return self._call("mesh", locals())

    def text(self, id: v.Text = OMITTED, *, text: v.Cell = OMITTED, x: v.Number = OMITTED,
             y: v.Number = OMITTED, w: v.Number = OMITTED, h: v.Number = OMITTED,
             size: v.Number = OMITTED, font: v.Text = OMITTED, weight: v.Number = OMITTED,
             italic: v.Boolean = OMITTED, markup: v.Cell = OMITTED, align: v.Cell = OMITTED,
             valign: v.Cell = OMITTED, overflow: v.Cell = OMITTED, speed: v.Number = OMITTED,
             shadow: v.Boolean = OMITTED, tile: v.Boolean = OMITTED, **fields: v.Value) -> Reply:
        """Text at the anchor x y, or in the box x y w h."""
        return self._call("text", locals())

    def icon(self, id: v.Text = OMITTED, *, name: v.Text = OMITTED, x: v.Number = OMITTED,
             y: v.Number = OMITTED, w: v.Number = OMITTED, h: v.Number = OMITTED,
             tile: v.Boolean = OMITTED, **fields: v.Value) -> Reply:
        """An icon, in a square w or h wide."""
        return self._call("icon", locals())

    def image(self, id: v.Text = OMITTED, *, data: v.Data = OMITTED, name: v.Text = OMITTED,
              x: v.Number = OMITTED, y: v.Number = OMITTED, w: v.Number = OMITTED,
              h: v.Number = OMITTED, fit: v.Cell = OMITTED, filter: v.Cell = OMITTED,
              tile: v.Boolean = OMITTED, buffer: v.Number = OMITTED, pixels: v.Items = OMITTED,
              ended: v.Boolean = OMITTED, **fields: v.Value) -> Reply:
        """A picture, from data or by name."""
        return self._call("image", locals())

    def qr(self, id: v.Text = OMITTED, *, text: v.Cell = OMITTED, x: v.Number = OMITTED,
           y: v.Number = OMITTED, w: v.Number = OMITTED, h: v.Number = OMITTED,
           color: v.Value = OMITTED, tile: v.Boolean = OMITTED, **fields: v.Value) -> Reply:
        """A QR code, in a square w or h wide."""
        return self._call("qr", locals())

    def video(self, id: str, *, buffer: v.Number = OMITTED, pixels: v.Items = OMITTED,
              ended: v.Boolean = OMITTED, x: v.Number = OMITTED, y: v.Number = OMITTED,
              w: v.Number = OMITTED, h: v.Number = OMITTED, fit: v.Cell = OMITTED,
              filter: v.Cell = OMITTED, tile: v.Boolean = OMITTED, **fields: v.Value) -> Reply:
        """Frames in shared memory; with file=, the CLI plays a file or a URL."""
        return self._call("video", locals())

    def load(self, *, name: v.Text = OMITTED, data: v.Data = OMITTED, format: v.Cell = OMITTED,
             w: v.Number = OMITTED, h: v.Number = OMITTED, source: v.Cell = OMITTED,
             **fields: v.Value) -> Reply:
        """Keeps an image under a name, for image and for patterns."""
        return self._call("load", locals())

    def unload(self, *, name: v.Text = OMITTED, **fields: v.Value) -> Reply:
        """Forgets a named image."""
        return self._call("unload", locals())

    def group(self, id: str, *, layout: v.Cell = OMITTED, columns: v.Number = OMITTED,
              size: v.Number = OMITTED, weight: v.Number = OMITTED, align: v.Cell = OMITTED,
              x: v.Number = OMITTED, y: v.Number = OMITTED, w: v.Number = OMITTED,
              h: v.Number = OMITTED, opacity: v.Number = OMITTED, **fields: v.Value) -> Reply:
        """A tile that holds tiles, under a heading."""
        return self._call("group", locals())

    def stat(self, id: str, value: v.Cell = OMITTED, *, rows: v.Items = OMITTED,
             as_: v.Cell = OMITTED, unit: v.Cell = OMITTED, prefix: v.Cell = OMITTED,
             min: v.Cell = OMITTED, max: v.Cell = OMITTED, warn: v.Cell = OMITTED,
             crit: v.Cell = OMITTED, decimals: v.Number = OMITTED, si: v.Boolean = OMITTED,
             map: v.Items = OMITTED, rate: v.Boolean = OMITTED, trend: v.Boolean = OMITTED,
             recent: v.Items = OMITTED, **fields: v.Value) -> Reply:
        """A big number or word."""
        return self._call("stat", locals())

    def log(self, id: str, value: v.Cell = OMITTED, *, values: v.Items = OMITTED,
            history: v.Number = OMITTED, **fields: v.Value) -> Reply:
        """The last lines of a log."""
        return self._call("log", locals())

    def table(self, id: str, *, rows: v.Items = OMITTED, columns: v.Items = OMITTED,
              header: v.Boolean = OMITTED, column: v.Value = OMITTED, row_colors: v.Items = OMITTED,
              markup: v.Cell = OMITTED, **fields: v.Value) -> Reply:
        """Rows under headings."""
        return self._call("table", locals())

    def status(self, id: str, value: v.Cell = OMITTED, *, rows: v.Items = OMITTED,
               name: v.Text = OMITTED, ages: v.Items = OMITTED, expect: v.Items = OMITTED,
               as_: v.Cell = OMITTED, unit: v.Cell = OMITTED, prefix: v.Cell = OMITTED,
               warn: v.Cell = OMITTED, crit: v.Cell = OMITTED, decimals: v.Number = OMITTED,
               si: v.Boolean = OMITTED, map: v.Items = OMITTED, **fields: v.Value) -> Reply:
        """Many named states, with a count of each."""
        return self._call("status", locals())

    def problem(self, id: str, *, text: v.Cell = OMITTED, **fields: v.Value) -> Reply:
        """Trouble that the strip shows and that health prints."""
        return self._call("problem", locals())

    def bar(self, id: str, value: v.Cell = OMITTED, *, as_: v.Cell = OMITTED,
            unit: v.Cell = OMITTED, prefix: v.Cell = OMITTED, min: v.Cell = OMITTED,
            max: v.Cell = OMITTED, warn: v.Cell = OMITTED, crit: v.Cell = OMITTED,
            decimals: v.Number = OMITTED, si: v.Boolean = OMITTED, map: v.Items = OMITTED,
            rate: v.Boolean = OMITTED, recent: v.Items = OMITTED, rows: v.Items = OMITTED,
            datasets: v.Items = OMITTED, more_datasets: v.Items = OMITTED, set: v.Text = OMITTED,
            override: v.Value = OMITTED, **fields: v.Value) -> Reply:
        """A level, as a bar."""
        return self._call("bar", locals())

    def gauge(self, id: str, value: v.Cell = OMITTED, *, as_: v.Cell = OMITTED,
              unit: v.Cell = OMITTED, prefix: v.Cell = OMITTED, min: v.Cell = OMITTED,
              max: v.Cell = OMITTED, warn: v.Cell = OMITTED, crit: v.Cell = OMITTED,
              decimals: v.Number = OMITTED, si: v.Boolean = OMITTED, map: v.Items = OMITTED,
              rate: v.Boolean = OMITTED, recent: v.Items = OMITTED, rows: v.Items = OMITTED,
              datasets: v.Items = OMITTED, more_datasets: v.Items = OMITTED, set: v.Text = OMITTED,
              override: v.Value = OMITTED, **fields: v.Value) -> Reply:
        """A level, as a dial."""
        return self._call("gauge", locals())

    def chart(self, id: str, value: v.Value = OMITTED, *, values: v.Items = OMITTED,
              series: v.Items = OMITTED, times: v.Items = OMITTED, timed: v.Boolean = OMITTED,
              name: v.Text = OMITTED, rows: v.Items = OMITTED, datasets: v.Items = OMITTED,
              more_datasets: v.Items = OMITTED, set: v.Text = OMITTED, override: v.Value = OMITTED,
              keep_before: v.Number = OMITTED, window: v.Duration = OMITTED,
              interval: v.Duration = OMITTED, history: v.Number = OMITTED,
              ahead: v.Duration = OMITTED, labels: v.Items = OMITTED, style: v.Cell = OMITTED,
              stack: v.Cell = OMITTED, fill: v.Number = OMITTED, dash: v.Items = OMITTED,
              scale: v.Cell = OMITTED, legend: v.Items = OMITTED, colors: v.Items = OMITTED,
              as_: v.Cell = OMITTED, unit: v.Cell = OMITTED, prefix: v.Cell = OMITTED,
              min: v.Cell = OMITTED, max: v.Cell = OMITTED, warn: v.Cell = OMITTED,
              crit: v.Cell = OMITTED, decimals: v.Number = OMITTED, si: v.Boolean = OMITTED,
              map: v.Items = OMITTED, rate: v.Boolean = OMITTED, **fields: v.Value) -> Reply:
        """The history of one or more series."""
        return self._call("chart", locals())

    def timeline(self, id: str, value: v.Cell = OMITTED, *, values: v.Items = OMITTED,
                 series: v.Items = OMITTED, times: v.Items = OMITTED, timed: v.Boolean = OMITTED,
                 name: v.Text = OMITTED, rows: v.Items = OMITTED, datasets: v.Items = OMITTED,
                 more_datasets: v.Items = OMITTED, set: v.Text = OMITTED,
                 override: v.Value = OMITTED, keep_before: v.Number = OMITTED,
                 window: v.Duration = OMITTED, interval: v.Duration = OMITTED,
                 as_: v.Cell = OMITTED, unit: v.Cell = OMITTED, prefix: v.Cell = OMITTED,
                 warn: v.Cell = OMITTED, crit: v.Cell = OMITTED, decimals: v.Number = OMITTED,
                 si: v.Boolean = OMITTED, map: v.Items = OMITTED, **fields: v.Value) -> Reply:
        """The states of some names over time."""
        return self._call("timeline", locals())

    def heatmap(self, id: str, value: v.Value = OMITTED, *, values: v.Items = OMITTED,
                series: v.Items = OMITTED, times: v.Items = OMITTED, timed: v.Boolean = OMITTED,
                name: v.Text = OMITTED, rows: v.Items = OMITTED, datasets: v.Items = OMITTED,
                more_datasets: v.Items = OMITTED, set: v.Text = OMITTED,
                override: v.Value = OMITTED, keep_before: v.Number = OMITTED,
                window: v.Duration = OMITTED, interval: v.Duration = OMITTED,
                history: v.Number = OMITTED, labels: v.Items = OMITTED,
                cumulative: v.Boolean = OMITTED, cell_unit: v.Cell = OMITTED, as_: v.Cell = OMITTED,
                unit: v.Cell = OMITTED, prefix: v.Cell = OMITTED, min: v.Cell = OMITTED,
                max: v.Cell = OMITTED, warn: v.Cell = OMITTED, crit: v.Cell = OMITTED,
                decimals: v.Number = OMITTED, si: v.Boolean = OMITTED, rate: v.Boolean = OMITTED,
                **fields: v.Value) -> Reply:
        """Series as rows of shaded cells."""
        return self._call("heatmap", locals())

    def bars(self, id: str, value: v.Cell = OMITTED, *, name: v.Text = OMITTED,
             rows: v.Items = OMITTED, datasets: v.Items = OMITTED, more_datasets: v.Items = OMITTED,
             set: v.Text = OMITTED, override: v.Value = OMITTED, sort: v.Cell = OMITTED,
             as_: v.Cell = OMITTED, unit: v.Cell = OMITTED, prefix: v.Cell = OMITTED,
             min: v.Cell = OMITTED, max: v.Cell = OMITTED, warn: v.Cell = OMITTED,
             crit: v.Cell = OMITTED, decimals: v.Number = OMITTED, si: v.Boolean = OMITTED,
             map: v.Items = OMITTED, **fields: v.Value) -> Reply:
        """A bar for each of several names."""
        return self._call("bars", locals())

    def pie(self, id: str, value: v.Cell = OMITTED, *, name: v.Text = OMITTED,
            rows: v.Items = OMITTED, datasets: v.Items = OMITTED, more_datasets: v.Items = OMITTED,
            set: v.Text = OMITTED, override: v.Value = OMITTED, sort: v.Cell = OMITTED,
            colors: v.Items = OMITTED, as_: v.Cell = OMITTED, unit: v.Cell = OMITTED,
            prefix: v.Cell = OMITTED, warn: v.Cell = OMITTED, crit: v.Cell = OMITTED,
            decimals: v.Number = OMITTED, si: v.Boolean = OMITTED, map: v.Items = OMITTED,
            **fields: v.Value) -> Reply:
        """The shares of a whole."""
        return self._call("pie", locals())

    def clock(self, id: str, *, format: v.Text = OMITTED, date: v.Cell = OMITTED,
              timezone: v.Text = OMITTED, **fields: v.Value) -> Reply:
        """The time, which ticks by itself."""
        return self._call("clock", locals())

    def agenda(self, id: str, *, rows: v.Items = OMITTED, days: v.Number = OMITTED,
               calendars: v.Value = OMITTED, **fields: v.Value) -> Reply:
        """The coming events, by day."""
        return self._call("agenda", locals())

    def calendar(self, id: str, *, rows: v.Items = OMITTED, calendars: v.Value = OMITTED,
                 **fields: v.Value) -> Reply:
        """This month, with a dot for each event."""
        return self._call("calendar", locals())

    def button(self, id: str, value: v.Cell = OMITTED, *, show: v.Text = OMITTED,
               as_: v.Cell = OMITTED, unit: v.Cell = OMITTED, prefix: v.Cell = OMITTED,
               warn: v.Cell = OMITTED, crit: v.Cell = OMITTED, decimals: v.Number = OMITTED,
               si: v.Boolean = OMITTED, map: v.Items = OMITTED, **fields: v.Value) -> Reply:
        """A label that shows a press and sends tap."""
        return self._call("button", locals())

    def toggle(self, id: str, value: v.Boolean = OMITTED, *, map: v.Items = OMITTED,
               **fields: v.Value) -> Reply:
        """A switch, which a tap turns on or off."""
        return self._call("toggle", locals())

    def slider(self, id: str, value: v.Cell = OMITTED, *, min: v.Number = OMITTED,
               max: v.Number = OMITTED, step: v.Number = OMITTED, as_: v.Cell = OMITTED,
               unit: v.Cell = OMITTED, prefix: v.Cell = OMITTED, warn: v.Cell = OMITTED,
               crit: v.Cell = OMITTED, decimals: v.Number = OMITTED, si: v.Boolean = OMITTED,
               map: v.Items = OMITTED, **fields: v.Value) -> Reply:
        """A level that a finger drags."""
        return self._call("slider", locals())

    def stepper(self, id: str, value: v.Cell = OMITTED, *, min: v.Number = OMITTED,
                max: v.Number = OMITTED, step: v.Number = OMITTED, as_: v.Cell = OMITTED,
                unit: v.Cell = OMITTED, prefix: v.Cell = OMITTED, warn: v.Cell = OMITTED,
                crit: v.Cell = OMITTED, decimals: v.Number = OMITTED, si: v.Boolean = OMITTED,
                map: v.Items = OMITTED, **fields: v.Value) -> Reply:
        """A number between minus and plus."""
        return self._call("stepper", locals())

    def choice(self, id: str, value: v.Cell = OMITTED, *, options: v.Items = OMITTED,
               icons: v.Items = OMITTED, map: v.Items = OMITTED, **fields: v.Value) -> Reply:
        """One of a few options."""
        return self._call("choice", locals())

    def tabs(self, id: str, *, pages: v.Items = OMITTED, icons: v.Items = OMITTED,
             **fields: v.Value) -> Reply:
        """A bar that shows the pages, and turns to them."""
        return self._call("tabs", locals())

    def items(self, id: str, value: v.Boolean = OMITTED, *, rows: v.Items = OMITTED,
              columns: v.Items = OMITTED, check: v.Boolean = OMITTED, rotate: v.Duration = OMITTED,
              done: v.Items = OMITTED, key: v.Cell = OMITTED, **fields: v.Value) -> Reply:
        """A list, with columns named title, detail, time, icon, done and key."""
        return self._call("items", locals())

    def toast(self, *, text: v.Cell = OMITTED, ttl: v.Duration = OMITTED, icon: v.Text = OMITTED,
              icon_color: v.Text = OMITTED, **fields: v.Value) -> Reply:
        """A notice that goes by itself."""
        return self._call("toast", locals())

    def tap(self, id: v.Text = OMITTED, *, part: v.Text = OMITTED, x: v.Number = OMITTED,
            y: v.Number = OMITTED, to: v.Value = OMITTED, over: v.Duration = OMITTED,
            hold: v.Duration = OMITTED, finger: v.Cell = OMITTED, key: v.Text = OMITTED,
            screen: v.Text = OMITTED, **fields: v.Value) -> Reply:
        """Touches an object, or the screen at x y, as a finger would."""
        return self._call("tap", locals())

    def set(self, id: str, value: v.Value = OMITTED, **fields: v.Value) -> Reply:
        """Changes any fields of an object."""
        return self._call("set", locals())

    def remove(self, id: v.Text = OMITTED, *, match: v.Text = OMITTED, owner: v.Cell = OMITTED,
               **fields: v.Value) -> Reply:
        """Removes an object, or all that match."""
        return self._call("remove", locals())

    def declare(self, *, owner: v.Cell = OMITTED, commands: v.Items = OMITTED,
                stay: v.Boolean = OMITTED, spare: v.Items = OMITTED, check: v.Boolean = OMITTED,
                **fields: v.Value) -> Reply:
        """Says all that an owner shows, and applies what has changed in that."""
        return self._call("declare", locals())

    def get(self, id: str, *, screen: v.Text = OMITTED, **fields: v.Value) -> Reply:
        """Answers an object's command, its stale, age and bounds, and what it shows."""
        return self._call("get", locals())

    def list(self, *, match: v.Text = OMITTED, owner: v.Cell = OMITTED,
             **fields: v.Value) -> Reply:
        """Answers the objects' ids."""
        return self._call("list", locals())

    def dump(self, *, images: v.Boolean = OMITTED, **fields: v.Value) -> Reply:
        """Answers the commands that rebuild the theme, objects and page."""
        return self._call("dump", locals())

    def show(self, *, page: v.Text = OMITTED, for_: v.Text = OMITTED, cycle: v.Duration = OMITTED,
             swipe: v.Boolean = OMITTED, home: v.Text = OMITTED, after: v.Duration = OMITTED,
             transition: v.Cell = OMITTED, screen: v.Text = OMITTED, **fields: v.Value) -> Reply:
        """Picks the page, or cycles through them all."""
        return self._call("show", locals())

    def page(self, id: str, *, for_: v.Text = OMITTED, order: v.Number = OMITTED,
             dates: v.Items = OMITTED, days: v.Items = OMITTED, hours: v.Items = OMITTED,
             enabled: v.Boolean = OMITTED, **fields: v.Value) -> Reply:
        """Sets a page's place and time in the cycle, and when it is in it."""
        return self._call("page", locals())

    def sight(self, id: str, **fields: v.Value) -> Reply:
        """Answers whether an object's page shows or comes next, and its width."""
        return self._call("sight", locals())

    def theme(self, *, name: v.Cell = OMITTED, font: v.Text = OMITTED, size: v.Number = OMITTED,
              locale: v.Text = OMITTED, layout: v.Cell = OMITTED, area: v.Items = OMITTED,
              columns: v.Number = OMITTED, background: v.Text = OMITTED, tile: v.Text = OMITTED,
              text: v.Text = OMITTED, muted: v.Text = OMITTED, track: v.Text = OMITTED,
              accent: v.Text = OMITTED, warn: v.Text = OMITTED, crit: v.Text = OMITTED,
              strip: v.Boolean = OMITTED, owner: v.Cell = OMITTED, **fields: v.Value) -> Reply:
        """Sets the widgets' colours and font, and the tiles' layout."""
        return self._call("theme", locals())

    def ping(self, **fields: v.Value) -> Reply:
        """Answers, and does nothing more."""
        return self._call("ping", locals())

    def sync(self, *, screen: v.Text = OMITTED, **fields: v.Value) -> Reply:
        """Answers once all that came before is on the display."""
        return self._call("sync", locals())

    def info(self, *, screen: v.Text = OMITTED, **fields: v.Value) -> Reply:
        """Answers the screen's size, the output, the limits and counters."""
        return self._call("info", locals())

    def read(self, *, x: v.Number = OMITTED, y: v.Number = OMITTED, screen: v.Text = OMITTED,
             **fields: v.Value) -> Reply:
        """Answers the colour of the screen at x y."""
        return self._call("read", locals())

    def measure(self, *, text: v.Cell = OMITTED, x: v.Number = OMITTED, y: v.Number = OMITTED,
                w: v.Number = OMITTED, h: v.Number = OMITTED, size: v.Number = OMITTED,
                font: v.Text = OMITTED, weight: v.Number = OMITTED, italic: v.Boolean = OMITTED,
                markup: v.Cell = OMITTED, align: v.Cell = OMITTED, valign: v.Cell = OMITTED,
                overflow: v.Cell = OMITTED, shadow: v.Boolean = OMITTED, aa: v.Boolean = OMITTED,
                color: v.Value = OMITTED, stroke: v.Value = OMITTED, thickness: v.Number = OMITTED,
                opacity: v.Number = OMITTED, screen: v.Text = OMITTED, **fields: v.Value) -> Reply:
        """Answers the w, h and lines that a text would take."""
        return self._call("measure", locals())

    def save(self, **fields: v.Value) -> Reply:
        """Answers once the scene is safely in the state folder."""
        return self._call("save", locals())

    def quit(self, *, keep: v.Boolean = OMITTED, **fields: v.Value) -> Reply:
        """Releases the display and ends the daemon."""
        return self._call("quit", locals())

    def advance(self, *, by: v.Duration = OMITTED, wall: v.Number = OMITTED,
                **fields: v.Value) -> Reply:
        """Moves the clock of a daemon that was started with --clock."""
        return self._call("advance", locals())

    def screenshot(self, *, format: v.Cell = OMITTED, x: v.Number = OMITTED, y: v.Number = OMITTED,
                   w: v.Number = OMITTED, h: v.Number = OMITTED, scale: v.Number = OMITTED,
                   panel: v.Boolean = OMITTED, screen: v.Text = OMITTED,
                   **fields: v.Value) -> Reply:
        """Answers the screen, or the part at x y w h."""
        return self._call("screenshot", locals())

    def display(self, *, power: v.Boolean = OMITTED, brightness: v.Number = OMITTED,
                idle: v.Duration = OMITTED, shift: v.Number = OMITTED, screen: v.Text = OMITTED,
                **fields: v.Value) -> Reply:
        """Sets the display's power and brightness."""
        return self._call("display", locals())
