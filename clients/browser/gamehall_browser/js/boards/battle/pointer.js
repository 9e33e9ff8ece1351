/**
 * The mouse and fingers. A drag from one's own cell lays a route, any other pans, and two fingers zoom. A finger has
 * no hover, so its first tap only chooses a cell, and a tap on the chosen cell is a click.
 */

/** The height of a cell whose edges a finger can tell apart. */
export const FINGER_CELL_PX = 52;
const SLIP_PX = 6;
const WHEEL_PX_TO_DOUBLE = 200;

/** Obeys the pointers on `stage`, and calls `changed` after each event. */
export function listenToPointers(stage, { field, camera, cursor, orders }, changed) {
  /** Where each pointer that is down is, on the stage. */
  const pointers = new Map();
  /** While one pointer is down: where it `began`, and in which `place`; the `head` of its route; whether it `moved`. */
  let gesture = null;
  const locate = (point) => field.grid.locate(...camera.toBoard(...point));

  function press(event, point) {
    pointers.set(event.pointerId, point);
    stage.setPointerCapture(event.pointerId);
    const place = locate(point);
    const isOrder = event.button === 0 && orders.isOpen && field.owns(place?.index);
    gesture = pointers.size > 1 ? null : { began: point, place, head: isOrder ? place.index : null, moved: false };
  }

  function move(event, point) {
    const last = pointers.get(event.pointerId);
    if (event.pointerType !== "touch") cursor.hovered = locate(point);
    if (!last) return;
    pointers.set(event.pointerId, point);
    const [, other] = [...pointers].find(([id]) => id !== event.pointerId) ?? [];
    if (other) {
      camera.magnify(distance(point, other) / Math.max(1, distance(last, other)), ...other);
      camera.pan((point[0] - last[0]) / 2, (point[1] - last[1]) / 2);
    } else if (gesture?.head != null) {
      extendRoute(point);
    } else {
      if (gesture) gesture.moved ||= distance(point, gesture.began) > SLIP_PX;
      camera.pan(point[0] - last[0], point[1] - last[1]);
    }
  }

  /** A quick drag skips cells, so the route finds its own way to the pointer. */
  function extendRoute(point) {
    const goal = locate(point)?.index;
    if (goal === undefined || !orders.isOpen || (!gesture.moved && distance(point, gesture.began) <= SLIP_PX)) return;
    gesture.moved ||= goal !== gesture.head;
    for (const direction of field.way(gesture.head, goal)) {
      cursor.chosen = gesture.head = orders.march(gesture.head, direction);
    }
  }

  function release(event, point) {
    if (gesture?.place && !gesture.moved) tap(event, point, gesture.place);
    cancel(event);
  }

  function tap({ pointerType, button }, point, { index, direction }) {
    const isFinger = pointerType === "touch";
    if (isFinger && camera.cellPx < FINGER_CELL_PX / 2) camera.magnify(FINGER_CELL_PX / camera.cellPx, ...point);
    else if (button === 0 && (!isFinger || cursor.chosen === index)) orders.click(index, direction);
    cursor.chosen = index;
  }

  function cancel(event) {
    pointers.delete(event.pointerId);
    gesture = null;
  }

  function wheel(event, point) {
    if (!event.ctrlKey && !event.metaKey) return; // The bare wheel scrolls the page. A pinch on a touchpad has Ctrl.
    event.preventDefault();
    camera.magnify(2 ** (-event.deltaY / WHEEL_PX_TO_DOUBLE), ...point);
  }

  const handlers = {
    contextmenu: (event) => orders.isOpen && event.preventDefault(), // The right button chooses, and gives no order.
    pointerdown: press,
    pointermove: move,
    pointerup: release,
    pointercancel: cancel,
    pointerleave: () => (cursor.hovered = null),
    wheel,
  };
  for (const [type, handle] of Object.entries(handlers)) {
    stage.addEventListener(type, (event) => {
      const { left, top } = stage.getBoundingClientRect();
      handle(event, [event.clientX - left, event.clientY - top]);
      changed();
    });
  }
}

function distance([x, y], [otherX, otherY]) {
  return Math.hypot(x - otherX, y - otherY);
}
