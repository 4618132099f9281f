# What every screen file may use. A definition starts a line, and may use those before it.

# libjq cannot be given a function in C. So this hands its arguments to the callback of `debug`,
# and fetches the result from that of `input`.
def _call($name; $argument):
  [$name, ., $argument] | debug | input | if has("error") then error(.error) else .result end;

# These would meddle with that, or stop the program that all expressions share for good.
def input: error("there is no more input");
def inputs: empty;
def halt: empty;
def halt_error: error;
def halt_error($status): error;

# -0.2 rounds to -0, which jq would print with its sign.
def _round: round;
def round: _round + 0;
def now: null | _call("now"; null);
def date($format): _call("date"; $format);
def wmo_icon: _call("wmo_icon"; null);
def wmo_icon($is_day): _call("wmo_icon"; $is_day);
def wmo_text: _call("wmo_text"; null);
def rows:
  if type != "object" then . else
    [to_entries[] | select(.value | type == "array")] as $columns
    | [range($columns | map(.value | length) | max // 0) as $i
       | reduce $columns[] as $column ({}; .[$column.key] = $column.value[$i])]
  end;
