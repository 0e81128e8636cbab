<script setup>
import { submitOrder } from "./api.js";

const props = defineProps(["basket"]);

async function pay() {
  await submitOrder(props.basket);
}
</script>

<template>
  <button @click="pay">{{ $t("checkout.pay-now") }}</button>
</template>
