import { createApp } from 'vue';
import Checkout from './Checkout.vue';
import './cart.css';

createApp(Checkout).mount('#root');
