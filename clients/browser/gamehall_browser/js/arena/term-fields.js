/** The fields for the terms that an organiser can change later too. */
import { h } from "../dom.js";
import { field } from "../tournament/forms.js";

const MAX_RULES_CHARACTERS = 20000;

/** A field for a moment in the visitor's time zone. `read()` gives `given` itself unless it was changed, or null. */
export function timeField(label, hint, given = null, attributes = {}) {
  const input = h("input", { type: "datetime-local", max: "9999-12-31T23:59", ...attributes });
  if (given)
    input.value = new Date(Date.parse(given) - new Date(given).getTimezoneOffset() * 60000).toISOString().slice(0, 16);
  const initial = input.value;
  const zone = `In your time zone, ${Intl.DateTimeFormat().resolvedOptions().timeZone}.`;
  const read = () => (input.value === initial ? given : input.value ? new Date(input.value).toISOString() : null);
  return { element: field(label, input, `${zone} ${hint}`), read };
}

/** The `title`, `deadline` and `rules` fields, and `read()` for their values. */
export function termFields(spec = {}, deadlineHint = "If empty, it stays open until you close it.") {
  const title = h("input", { maxlength: 100, placeholder: "Autumn term", value: spec.title });
  const rules = h("textarea", { rows: 4, maxlength: MAX_RULES_CHARACTERS }, spec.rules);
  const deadline = timeField("Deadline", deadlineHint, spec.deadline, { required: Boolean(spec.deadline) });
  return {
    title: field("Title", title),
    deadline: deadline.element,
    rules: field("Your rules", rules, "Plain text for the arena's page, such as how you grade and what is allowed."),
    read: () => ({ title: title.value.trim(), rules: rules.value, deadline: deadline.read() }),
  };
}
