export interface Tea {
  name: string;
  price: number;
}

export interface Order {
  tea: string;
  quantity: number;
  postcode: string;
}

interface Receipt {
  order: { id: number };
}

export const listTeas = (): Promise<Tea[]> => fetch("/api/teas").then((response) => response.json());

const numberOf = (receipt: Receipt): number => receipt.order.id;

/** The bug: it takes a refusal for a receipt. */
export async function placeOrder(order: Order): Promise<number> {
  const response = await fetch("/api/orders", {
    method: "POST",
    headers: { "Content-Type": "application/json", Authorization: "Bearer kettle-0123456789" },
    body: JSON.stringify(order),
  });
  return numberOf(await response.json());
}
