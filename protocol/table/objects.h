/* What all objects share, and the ops that change and list them. See table.h. */

KEYWORDS(expire, EXPIRE_STALE, EXPIRE_REMOVE)

FIELD(F_ID, "id", "The object's name", TYPE_NAME, .flags = FIELD_NEEDS_ID)
FIELD(F_Z, "z", "Higher is in front", TYPE_NUMBER, NUMBER(0),
      .flags = FIELD_NEEDS_ID | FIELD_LAYOUT)
FIELD(F_VISIBLE, "visible", "False hides it", BOOLEAN(true), .flags = FIELD_NEEDS_ID | FIELD_LAYOUT)
FIELD(F_PAGE, "page", "A page's name (default: every page)", TYPE_NAME,
      .flags = FIELD_NEEDS_ID | FIELD_LAYOUT)
FIELD(F_TTL, "ttl", "It expires if not renewed for this long", TYPE_DURATION, POSITIVE,
      .flags = FIELD_NEEDS_ID)
FIELD(F_EXPIRE, "expire", "What it does then (default: stale for widgets and video, else remove)",
      ONE_OF("stale", "remove"), .flags = FIELD_NEEDS_ID)
FIELD(F_AGE, "age", "Counts this renewal as that long ago", TYPE_DURATION, NOT_NEGATIVE, NUMBER(0),
      .flags = FIELD_NEEDS_ID | FIELD_TRANSIENT | FIELD_RENEWS)
FIELD(F_ANIMATE, "animate", "Eases to this update over this long", TYPE_DURATION, NOT_NEGATIVE,
      .flags = FIELD_NEEDS_ID | FIELD_TRANSIENT)
FIELD(F_SPIN, "spin", "Turns once in this long; below 0, the other way", TYPE_DURATION,
      .flags = FIELD_NEEDS_ID)
FIELD(F_GROUP, "group", "The group that it is in, which is made if it is missing", TYPE_NAME,
      .flags = FIELD_NEEDS_ID | FIELD_LAYOUT)
FIELD(F_OWNER, "owner", "Who made it, for list and remove", TYPE_TEXT,
      .flags = FIELD_NEEDS_ID | FIELD_ANNOTATES)
FIELD(F_NOTE, "note", "Shown beside a tile's label, such as why it has no new value", TYPE_TEXT,
      .flags = FIELD_NEEDS_ID | FIELD_ANNOTATES)
FIELD(F_SOURCE, "source", "Marks it as fed by a client; when the mark changes, its data is dropped",
      TYPE_TEXT, .flags = FIELD_NEEDS_ID | FIELD_ANNOTATES)
FIELD(F_HANDLED, "handled", "Whoever holds its declaration acts on its changes and taps",
      BOOLEAN(false), .flags = FIELD_NEEDS_ID | FIELD_ANNOTATES)
FIELD(F_STALE, "stale", "Turns it stale until its next value; a value beside it is of unknown age",
      BOOLEAN(false), .flags = FIELD_NEEDS_ID | FIELD_TRANSIENT | FIELD_ANNOTATES)
FIELD(F_MATCH, "match", "A glob for ids, such as cpu*", TYPE_NAME)
FIELD(F_COMMANDS, "commands", "All the objects and settings that the owner declares", TYPE_COMMAND,
      LIST(0, LIMIT_JSON_VALUES))
FIELD(F_STAY, "stay", "This connection holds the declaration, and is missed when it goes",
      BOOLEAN(false))
FIELD(F_SPARE, "spare", "Ids that stay though they are not declared; host/ stands for host/*",
      TYPE_NAME, LIST(0, LIMIT_OBJECTS))
FIELD(F_CHECK, "check", "Only finds the faults, and changes nothing", BOOLEAN(false))
FIELD(F_IMAGES, "images", "Includes the named images", BOOLEAN(false))

SHARED(OP_DRAWS | OP_IS_OBJECT, F_SPIN)
SHARED(OP_IS_OBJECT, F_ID, F_GROUP, F_Z, F_VISIBLE, F_PAGE, F_TTL, F_EXPIRE, F_AGE, F_ANIMATE,
       F_OWNER, F_NOTE, F_SOURCE, F_HANDLED, F_STALE)

OP(OP_SET, "set", "Changes any fields of an object", "set cpu 57 animate=300ms",
   .required = FIELDS(F_ID))
OP(OP_REMOVE, "remove", "Removes an object, or all that match", "remove match='disk*'",
   .optional = FIELDS(F_ID, F_MATCH, F_OWNER))
OP(OP_DECLARE, "declare", "Says all that an owner shows, and applies what has changed in that",
   "declare owner=menu commands:='[{\"op\":\"stat\",\"id\":\"soup\",\"value\":4.5}]'", OP_IS_QUERY,
   .required = FIELDS(F_OWNER, F_COMMANDS), .optional = FIELDS(F_STAY, F_SPARE, F_CHECK))
OP(OP_GET, "get", "Answers an object's command, its stale, age and bounds, and what it shows",
   "get cpu", OP_IS_QUERY, .required = FIELDS(F_ID), .optional = FIELDS(F_SCREEN))
OP(OP_LIST, "list", "Answers the objects' ids", "list", OP_IS_QUERY,
   .optional = FIELDS(F_MATCH, F_OWNER))
OP(OP_DUMP, "dump", "Answers the commands that rebuild the theme, objects and page",
   "dump images=true", OP_IS_QUERY, .optional = FIELDS(F_IMAGES))
