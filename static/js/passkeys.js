// Joins a page's button to django-allauth's script, which talks to the browser's passkeys.

const passkeyIds = { credential: "credential", data: "passkey-options" };
if (document.getElementById("add-passkey")) {
  // The script sends the form itself, once it has the passkey.
  document.getElementById("add-passkey").addEventListener("click", (event) => event.preventDefault());
  allauth.webauthn.forms.addForm({ ids: { ...passkeyIds, add: "add-passkey" } });
} else {
  allauth.webauthn.forms.authenticateForm({ ids: { ...passkeyIds, authenticate: "use-passkey" } });
}

document.addEventListener("allauth.error", (event) => {
  event.preventDefault();
  document.getElementById("passkey-failed").hidden = false;
});
