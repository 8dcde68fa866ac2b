-- Runs after the manual's set-up lines, with a file open. Prints what the editor then holds.
local function wait_for(what, get)
  local found
  assert(vim.wait(30000, function() found = get() return found end, 20), "no " .. what)
  return found
end

local function run()
  local seen = {}
  local error = wait_for("diagnostic", function() return vim.diagnostic.get(0)[1] end)
  seen.error = vim.api.nvim_buf_get_text(0, error.lnum, error.col, error.end_lnum, error.end_col, {})[1]
  seen.origins = #error.user_data.lsp.relatedInformation

  vim.api.nvim_win_set_cursor(0, { error.lnum + 1, error.col })
  vim.lsp.buf.code_action({ apply = true })
  wait_for("ignoring", function() return #vim.diagnostic.get(0) == 0 end)
  seen.ignored = vim.api.nvim_get_current_line()

  vim.cmd([[substitute/(4, 5)/(3, 5)/]])
  local hint = wait_for("hint", function()
    return vim.iter(vim.lsp.inlay_hint.get({ bufnr = 0 })):find(function(found)
      return found.inlay_hint.position.line == error.lnum
    end)
  end).inlay_hint
  seen.hint = { vim.api.nvim_get_current_line():sub(1, hint.position.character), hint.label }

  vim.api.nvim_win_set_cursor(0, { error.lnum + 1, error.col })
  vim.lsp.buf.hover()
  local window = wait_for("hover", function() return vim.b.lsp_floating_preview end)
  seen.hover = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, false)

  vim.fn.search("^def ")
  vim.lsp.buf.code_action({ apply = true })
  seen.annotated = wait_for("annotation", function()
    local line = vim.fn.getline(vim.fn.search("^def ", "nc"))
    return line:find("Tensor") and line
  end)
  return seen
end

local ok, seen = pcall(run)
io.stdout:write(vim.json.encode(ok and seen or { failure = seen }))
vim.cmd("qall!")
