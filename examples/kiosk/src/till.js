export function ringUp(items) {
  return fetch("/api/orders", { method: "POST", body: JSON.stringify({ email: "kiosk@example.com", items }) });
}
