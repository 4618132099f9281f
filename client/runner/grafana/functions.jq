# The functions that imported dashboards use. docs/grafana.md lists those that suit other files too.

# Variables. The input is the array of all the values that a variable may have.
def choose_all: if length > 0 then . else [""] end;
def choose: .[0] // "";
def choose($saved; otherwise):
  ([$saved] | flatten) as $wanted | ($wanted - ($wanted - .)) as $found
  | if $found == [] then otherwise elif $saved | type == "array" then $found else $found[0] end;
def choose($saved): choose($saved; choose);
def matching($pattern; $flags):
  [.[] as $text | $text | [match($pattern; $flags)]
   | if any(.[0].captures[]?; .name == "value" or .name == "text")
     then .[].captures | (.[] | select(.name == "value")) // (.[] | select(.name == "text")) | .string
     else .[0] // empty | .captures[0].string // $text end
   | values]
  | reduce .[] as $value ({}; .[$value] = true) | keys_unsorted;
def first_number: (match("[0-9]+").string | tonumber) // -1;
def natural_key: [ascii_downcase | scan("[0-9]+|[^0-9]+") | tonumber? // .];

# The input is a variable's value, which may be an array.
def each_value: if type == "array" then .[] else . end;
def caption: if . == ".*" or . == ".+" then "All" else [each_value] | join(" + ") end;
def alternatives:
  if type == "array" then map(gsub("(?<c>[^\\w])"; "\\" + .c)) | "(\(join("|")))" else . end;

# Series, as a query gives them.
def from_milliseconds: if type == "number" then . / 1000 else . end;
def list_of($name): [.[][$name] | values] | unique | if . == [] then null else join(", ") end;
def figures: if has("__now__") then . else .__now__ = .value end;
def replaced($pattern; $replacement):
  . as $text
  | (match($pattern) as $match
     | $text[:$match.offset]
       + ($replacement | split("$") | .[0] + (.[1:] | map(
           if test("^[1-9]") then ($match.captures[(.[:1] | tonumber) - 1].string // "") + .[1:]
           else "$" + . end) | join("")))
       + $text[$match.offset + $match.length:])
    // $text;

# Tables. A table is an array of objects, and each of these gives all its rows the same keys.
def column_names: reduce (.[] | keys_unsorted[]) as $name ({}; .[$name] = null) | keys_unsorted;
def ordered($first):
  column_names as $all
  | (reduce ($first - ($first - $all) + $all)[] as $name ({}; .[$name] = null)) as $blank
  | map($blank + .);
def keep_columns(condition):
  (column_names | map(select(condition))) as $kept
  | map(. as $row | reduce $kept[] as $name ({}; .[$name] = $row[$name]));
def without($names): keep_columns([.] - $names != []);
def with_columns($names): map(reduce $names[] as $name (.; .[$name] = .[$name]));
def renamed($names):
  map(. as $row | reduce keys_unsorted[] as $name ({}; .[$names[$name] // $name] = $row[$name]));
def with_metric: map({__metric__: .__name__} + .);
def table($heading):
  map(.value as $value | (if .__metric__ then {__name__: .__metric__} else {} end)
      + del(.value, .time, .__name__, .__metric__, .__series__, .__query__) + {($heading): $value})
  | ordered(column_names - [$heading]);
def tables($headings):
  . as $all
  | [$headings | keys_unsorted[] as $key
     | $all | map(select(.__query__ == $key)) | table($headings[$key])];

# Rows that agree in the columns that all the tables have become one, unless they differ in another.
def merged:
  map(select(. != [])) | map(column_names) as $names
  | (reduce $names[] as $own ($names[0] // []; . - (. - $own))) as $shared
  | [add // [] | to_entries | group_by([.value[$shared[]]]) | sort_by(.[0].key)[]
     | reduce .[].value as $row ([];
         map(. as $old | all($row | to_entries[]; $old[.key] == null or $old[.key] == .value)) as $fits
         | if $fits | any then [range(length) as $i | .[$i] + if $fits[$i] then $row else {} end]
           else . + [$row] end)
     | .[]]
  | ordered($names | add // []);

# A column that several tables have is numbered, as in "job 1" and "job 2".
def joined($key; $mode):
  map(column_names - [$key]) as $names
  | [range(length) as $i | .[$i] | select(. == [] or (.[0] | has($key)))
     | renamed(reduce $names[$i][] as $name ({};
         if [$names[][] | select(. == $name)] | length > 1
         then .[$name] = "\($name) \([$names[:$i + 1][][] | select(. == $name)] | length)"
         else . end))] as $tables
  | [$tables | [range(length) as $i | .[$i][] | [$i, .]] | group_by(.[1][$key])[]
     | group_by(.[0]) | map(map(.[1]))
     | select($mode != "inner" or length == ($tables | length))
     | if $mode == "outer" then map(.[-1]) | add else combinations | add end]
  | ordered([$key] + ($tables | map(column_names) | add // []));

def as_number: if type == "string" then tonumber? // null else . end;
def aggregate($how):
  map(values)
  | if $how == "count" then length
    elif $how == "first" then .[0]
    elif $how == "last" then .[-1]
    else map(as_number | values)
      | if . == [] then null elif $how == "min" then min elif $how == "max" then max
        elif $how == "sum" then add else add / length end
    end;
def grouped($keys; $figures):
  column_names as $all
  | [to_entries | group_by([.value[$keys[]]]) | sort_by(.[0].key)[] | map(.value) as $rows
     | reduce ($all - ($all - $keys))[] as $key ({}; .[$key] = $rows[0][$key])
     | reduce ($all[] as $name | $figures[] | select(.[0] == $name)) as [$name, $how, $heading]
         (.; .[$heading] = ($rows | map(.[$name]) | aggregate($how)))];
def calculated(left; $sign; right):
  (left | as_number) as $a | (right | as_number) as $b
  | if $a == null or $b == null or ($sign == "/" and $b == 0) then null
    elif $sign == "+" then $a + $b elif $sign == "-" then $a - $b
    elif $sign == "*" then $a * $b else $a / $b end;
def sort_key: if . == "+Inf" then infinite elif . == "-Inf" then -infinite
  elif type == "string" then natural_key else . end;
def ascending($name): sort_by(.[$name] | sort_key);
def descending($name): reverse | ascending($name) | reverse;
