// Starts `shapecheck server` for Python files and notebooks, and again when its command changes.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const documentSelector = [
  { language: "python", scheme: "file" },
  { language: "python", scheme: "untitled" },
  { language: "python", notebook: "jupyter-notebook" },
];

let client;

async function start() {
  const [command, ...args] = vscode.workspace.getConfiguration("shapecheck").get("command");
  client = new LanguageClient("shapecheck", "shapecheck", { command, args }, { documentSelector });
  // The client shows why it could not start, and the setting can then be put right.
  await client.start().catch(() => {});
}

async function stop() {
  if (client?.isRunning()) await client.stop();
}

exports.activate = (context) => {
  context.subscriptions.push(
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("shapecheck.command")) stop().then(start);
    }),
  );
  return start();
};

exports.deactivate = stop;
