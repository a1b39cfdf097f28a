// A file of its own, because the Content-Security-Policy forbids inline scripts.
/** @type {(options: object) => void} */
const swaggerUi = Reflect.get(window, "SwaggerUIBundle");

swaggerUi({ url: "openapi.json", dom_id: "#docs", validatorUrl: null, tryItOutEnabled: true });
