import { type FormEvent, useEffect, useState } from "react";
import { listTeas, placeOrder, type Tea } from "./api";

export function App() {
  const [teas, setTeas] = useState<Tea[]>([]);
  const [postcode, setPostcode] = useState("");
  const [placed, setPlaced] = useState<number>();
  useEffect(() => void listTeas().then(setTeas), []);

  async function submit(event: FormEvent) {
    event.preventDefault();
    setPlaced(await placeOrder({ tea: "Assam", quantity: 2, postcode }));
  }

  return (
    <main>
      <h1>Tea orders</h1>
      <form onSubmit={submit}>
        <p>Two tins of Assam are in your basket.</p>
        <label>
          Postcode <input value={postcode} onChange={(event) => setPostcode(event.target.value)} />
        </label>
        <button id="order" type="submit">
          Place order
        </button>
        {placed && <p role="status">Order {placed} is placed.</p>}
      </form>
      <ul id="teas">
        {teas.map(({ name, price }) => (
          <li key={name}>
            <h2>{name}</h2>£{price} a tin
          </li>
        ))}
      </ul>
      <footer>Packed by hand</footer>
    </main>
  );
}
