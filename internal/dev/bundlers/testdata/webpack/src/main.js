import { applyCoupon, priceAll, sendOrder } from './cart.js';
import './cart.css';

const root = document.getElementById('root');
root.innerHTML = '<button>Coupon</button><button class="pay">Pay</button>';
// Kept apart, or the minifier would merge them into their callers.
window.cart = { applyCoupon, priceAll, sendOrder };

async function payNow() { // @handler
  if (await sendOrder(priceAll(120))) root.append('Paid');
}

root.firstChild.addEventListener('click', () => applyCoupon(window.coupon ?? {}));
root.lastChild.addEventListener('click', payNow);
