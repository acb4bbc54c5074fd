import ElementPlus from 'element-plus';
import 'element-plus/dist/index.css';
import { createApp, reactive, ref } from 'vue';

const template = `<h1>New event</h1>
  <el-form :model="form" label-width="auto">
    <el-form-item label="Title"><el-input v-model="form.title" /></el-form-item>
    <el-form-item label="City">
      <el-select v-model="form.city" placeholder="Pick a city">
        <el-option v-for="city in ['Lisbon', 'Oslo', 'Prague']" :key="city" :label="city" :value="city" />
      </el-select>
    </el-form-item>
    <el-form-item label="Seats"><el-input-number v-model="form.seats" :min="1" /></el-form-item>
    <el-form-item label="Public"><el-switch v-model="form.public" /></el-form-item>
    <el-form-item label="Extras">
      <el-checkbox-group v-model="form.extras">
        <el-checkbox value="lunch">Lunch</el-checkbox>
        <el-checkbox value="parking">Parking</el-checkbox>
      </el-checkbox-group>
    </el-form-item>
    <el-form-item label="Venue">
      <el-radio-group v-model="form.venue">
        <el-radio value="indoor">Indoor</el-radio>
        <el-radio value="outdoor">Outdoor</el-radio>
      </el-radio-group>
    </el-form-item>
    <el-button type="primary" @click="save">Create</el-button>
  </el-form>
  <p v-if="saved">Created {{ saved.title }}</p>`;

const form = reactive({ title: '', city: '', seats: 1, public: false, extras: [], venue: 'indoor' });
const saved = ref(null);
const save = () => { saved.value = JSON.parse(JSON.stringify(form)); };
createApp({ template, setup: () => ({ form, saved, save }) }).use(ElementPlus).mount(root);

window.state = () => saved.value;
