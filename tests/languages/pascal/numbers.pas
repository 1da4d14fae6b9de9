unit Numbers;

interface
function Add(a, b: longint): longint;
function Depth(n: longint): longint;

implementation
function Add(a, b: longint): longint;
begin
  Add := a + b;
end;

function Depth(n: longint): longint;
begin
  if n = 0 then Depth := 0 else Depth := Depth(n - 1) + 1;
end;
end.
