// Calls the panel's routes.

const token = new URLSearchParams(location.search).get("token") ?? "";

/** A request that the panel answered with an error. */
export class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * @param {string} route
 * @param {object} [body] Makes it a POST.
 * @param {Record<string, string>} [query]
 * @returns {Promise<any>}
 */
export async function call(route, body, query) {
  const response = await fetch(
    `/api/v1/${route}?${new URLSearchParams({ token, ...query })}`,
    body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) },
  );
  const answer = await response.json();
  if (!response.ok) throw new Refusal(response.status, answer.error);
  return answer;
}

/** @param {unknown} error What call() threw. */
export function reasonOf(error) {
  return error instanceof Refusal ? error.message : "the panel does not answer";
}
