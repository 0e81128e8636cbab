const API = "/api";
const send = (path, options) => fetch(`${API}${path}`, options);

export const submitOrder = (basket) => send("/orders", { method: "POST", body: JSON.stringify(basket) });
