import { useState } from 'react';
import { createRoot } from 'react-dom/client';
import { applyCoupon, priceAll, sendOrder } from './cart.js';
import './cart.css';

function Checkout() {
  const [paid, setPaid] = useState(false);
  const payNow = async () => { // @handler
    setPaid(await sendOrder(priceAll(120)));
  };
  return (
    <>
      <button onClick={() => applyCoupon(window.coupon ?? {})}>Coupon</button>
      <button className="pay" onClick={payNow}>Pay</button>
      {paid && <p>Paid</p>}
    </>
  );
}

createRoot(document.getElementById('root')).render(<Checkout />);
