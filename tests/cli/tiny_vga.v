// A design that beamd knows nothing of, on Tiny VGA's pins, and a bench that dumps all of it.
`timescale 1ns / 1ps

module bars (input clk, input rst_n, output [7:0] uo_out);
	reg [9:0] x, y;
	reg hsync, vsync;
	wire [1:0] R, G, B;

	assign {B, G, R} = x < 640 && y < 480 ? (x[9:4] + y[8:3]) | 6'd1 : 6'd0;
	assign uo_out = {hsync, B[0], G[0], R[0], vsync, B[1], G[1], R[1]};

	always @(posedge clk) begin
		hsync <= x >= 656 && x < 752;
		vsync <= y >= 490 && y < 492;
		x <= !rst_n || x == 799 ? 0 : x + 1;
		y <= !rst_n ? 470 : x < 799 ? y : y == 524 ? 0 : y + 1;
	end
endmodule

module bench;
	reg clk = 0, rst_n = 0;
	wire [7:0] uo_out;
	wire hsync = uo_out[7], vsync = uo_out[3];
	real temperature = 21.5;

	bars dut (clk, rst_n, uo_out);
	always #19.861 clk = !clk;

	initial begin
		$dumpfile("bars.vcd");
		$dumpvars;
		#200 rst_n = 1;
		#17100000 $finish;
	end
endmodule
