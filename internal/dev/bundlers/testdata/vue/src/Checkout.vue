<template>
  <button @click="applyCoupon(coupon)">Coupon</button>
  <button class="pay" @click="payNow">Pay</button>
  <p v-if="paid">Paid</p>
</template>

<script setup>
import { ref } from 'vue';
import { applyCoupon, priceAll, sendOrder } from './cart.js';

const coupon = ref({});
const paid = ref(false);

async function payNow() { // @handler
  paid.value = await sendOrder(priceAll(120));
}
</script>
