export function applyCoupon(coupon) {
  if (!coupon.rate) {
    throw new RangeError('the coupon has no rate'); // @throw
  }
  return 1 - coupon.rate;
}

export function priceAll(budget) { // @slow
  let rounds = 0;
  for (const end = performance.now() + budget; performance.now() < end;) rounds++;
  return rounds;
}

export async function sendOrder(rounds) {
  const reply = await fetch(`/?order=${rounds > 0}`); // @fetch
  return reply.ok;
}
