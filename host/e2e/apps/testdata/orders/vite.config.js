import react from "@vitejs/plugin-react";

export default {
  plugins: [react()],
  cacheDir: ".vite",
  build: { sourcemap: true },
  server: { proxy: { "/api": process.env.ORDERS_API } },
};
